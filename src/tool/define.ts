import { didYouMean } from "../json/nearest.js";
import { isObject } from "../json/value.js";
import type { Policy } from "../policy/types.js";
import { Checker } from "./checker.js";
import { DeclarationError } from "./declarations/reading.js";
import type { Args } from "./infer.js";
import { Output } from "./output.js";
import type { CheckResult, Declaration, Input, Tool, ToolDefinition } from "./types.js";

type NoPolicy = Record<never, never>;
/** An inferred type may have more keys than its constraint, such as a misspelled one. */
type Exact<Rules> = Rules & NoInfer<Record<Exclude<keyof Rules, keyof Policy>, never>>;

/** A declaration as a JSON Schema and a check, without MCP. Throws if the declaration can't work. */
export function defineInput<const Declared extends Declaration, const Rules extends Policy = NoPolicy>(
  declaration: Declared,
  policy?: Exact<Rules>,
): Input<Args<Declared, Rules>> {
  return inputOf(new Checker(declaration, policy));
}

function inputOf<Value>(checker: Checker): Input<Value> {
  return {
    jsonSchema: checker.listSchema(),
    check: (args) => checker.check(args) as CheckResult<Value>,
    checkAsync: async (args) => checker.validate(checker.correct(args), true) as CheckResult<Value>,
  };
}

/** What `register` needs of a tool. */
export interface Prepared {
  definition: ToolDefinition<unknown, unknown, unknown>;
  checker: Checker;
  output: Output | undefined;
}

const prepared = new WeakMap<Tool, Prepared>();

const DEFINITION_KEYS = [
  ...["name", "title", "description", "input", "policy", "outputSchema"],
  ...["annotations", "icons", "_meta", "authorize", "handler"],
];

/** A tool to give to `register`. Throws if the definition can't work. */
export function defineTool<const Declared extends Declaration, const Rules extends Policy = NoPolicy>(
  definition: ToolDefinition<Declared, Exact<Rules>, NoInfer<Args<Declared, Rules>>>,
): Tool<Args<Declared, Rules>> {
  const { name, input, policy, outputSchema, authorize, handler } = definition;
  if (typeof name !== "string" || name === "") throw new DeclarationError("A tool needs a name.");
  const checker = prefixErrors(`Tool "${name}"`, () => {
    checkKeys(definition, DEFINITION_KEYS);
    if (typeof handler !== "function") throw new DeclarationError("handler must be a function.");
    if (authorize !== undefined && typeof authorize !== "function") {
      throw new DeclarationError("authorize must be a function.");
    }
    return new Checker(input, policy);
  });
  const output = outputSchema && prefixErrors(`Tool "${name}", outputSchema`, () => new Output(outputSchema));
  const tool = { name, input: inputOf<Args<Declared, Rules>>(checker) };
  prepared.set(tool, { definition: { ...definition } as Prepared["definition"], checker, output });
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
