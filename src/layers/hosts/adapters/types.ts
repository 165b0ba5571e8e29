// Hosts are no dependencies, so each adapter declares the little of them that it uses.

export type Class<Instance = object> = new (options: object) => Instance;
export type Call<Result = unknown> = (...args: unknown[]) => Result;
export type AsyncCall<Result = unknown> = Call<Promise<Result>>;

export const PROMPT = "Call the tool.";
export const MESSAGES = [{ role: "user", content: PROMPT }];
export const OPENAI_MODEL = "gpt-4.1";
