import { didYouMean } from "../json/nearest.js";
import { isObject } from "../json/value.js";
import type { Policy } from "../policy/types.js";
import { callbackOf, type Prepared } from "./call.js";
import { Checker } from "./checker.js";
import { DeclarationError } from "./declarations/reading.js";
import type { Args, Structured } from "./infer.js";
import { inputOf } from "./input.js";
import { Output } from "./output.js";
import { sdkContextOf } from "./sdk.js";
import type { Declaration, Input, Tool, ToolDefinition } from "./types.js";

type NoPolicy = Record<never, never>;
/** An inferred type may have more keys than its constraint, such as a misspelled one. */
type Exact<Rules> = Rules & NoInfer<Record<Exclude<keyof Rules, keyof Policy>, never>>;

/** A declaration as a JSON Schema, a check and a Standard Schema. Throws if the declaration can't work. */
export function defineInput<const Declared extends Declaration, const Rules extends Policy = NoPolicy>(
  declaration: Declared,
  policy?: Exact<Rules>,
): Input<Args<Declared, Rules>> {
  return inputOf(Checker.ofDeclaration(declaration, policy));
}

const prepared = new WeakMap<Tool, Prepared>();

const DEFINITION_KEYS = [
  ...["name", "title", "description", "input", "policy", "outputSchema"],
  ...["annotations", "icons", "_meta", "authorize", "handler"],
];

/** A tool to give to `register`. Throws if the definition can't work. */
export function defineTool<
  const Declared extends Declaration,
  const Rules extends Policy = NoPolicy,
  const Out extends Declaration | undefined = undefined,
>(
  definition: ToolDefinition<Declared, Exact<Rules>, NoInfer<Args<Declared, Rules>>, Out>,
): Tool<Args<Declared, Rules>, Structured<Out>> {
  const { name, input, policy, outputSchema, authorize, handler } = definition;
  if (typeof name !== "string" || name === "") throw new DeclarationError("A tool needs a name.");
  const checker = prefixErrors(`Tool "${name}"`, () => {
    checkKeys(definition, DEFINITION_KEYS);
    if (typeof handler !== "function") throw new DeclarationError("handler must be a function.");
    if (authorize !== undefined && typeof authorize !== "function") {
      throw new DeclarationError("authorize must be a function.");
    }
    return Checker.ofDeclaration(input, policy);
  });
  const output = outputSchema && prefixErrors(`Tool "${name}", outputSchema`, () => new Output(outputSchema));
  const ready = { definition: { ...definition } as Prepared["definition"], checker, output };
  const tool: Tool<Args<Declared, Rules>, Structured<Out>> = {
    name,
    input: inputOf(checker, name),
    call: (args, context = {}) =>
      callbackOf(ready, { onError: console.error })(args, sdkContextOf(context)) as never,
  };
  prepared.set(tool, ready);
  return tool;
}

export function preparedOf(tool: Tool): Prepared {
  const found = prepared.get(tool);
  if (found === undefined) throw new TypeError("register takes a list of tools that defineTool made.");
  return found;
}

/** A misspelled `authorize` would leave a tool open to all. */
export function checkKeys(options: unknown, known: string[]): void {
  const stray = Object.keys(isObject(options) ? options : {}).find((key) => !known.includes(key));
  if (stray === undefined) return;
  const hint = didYouMean(stray.replace(/^inputSchema$/, "input"), known);
  throw new DeclarationError(
    `"${stray}" is not an option.${hint || ` The options are ${known.join(", ")}.`}`,
  );
}

function prefixErrors<T>(subject: string, make: () => T): T {
  try {
    return make();
  } catch (cause) {
    if (!(cause instanceof Error)) throw cause;
    const options = cause instanceof DeclarationError ? undefined : { cause };
    throw new DeclarationError(`${subject}: ${cause.message}`, options);
  }
}
