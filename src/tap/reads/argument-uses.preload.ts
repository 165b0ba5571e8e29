// The tap requires this at the first call that runs in the sandbox, since it brings a parser with it.
import { Analysis } from "./analysis.js";
import type { ArgumentCode } from "./reads.js";
import { usedByInput } from "./validator-uses.js";
import { argument, record, type Uses, type Value } from "./values.js";

const all = () => argument("");
const withName = (key: string) => record({ [key]: { kind: "tool-name" }, arguments: all() });

/** Adds to `uses` all that the code may do with the arguments of a call of `tool`. */
export function addUses(uses: Uses, tool: string, code: ArgumentCode): void {
  const analysis = new Analysis(tool, uses);
  const follow = (each: unknown, given: Value) =>
    each && analysis.follow(each, [given, undefined], code.self);
  for (const path of code.input ? usedByInput(code.input) : []) uses.whole.add(path);
  for (const handler of code.handlers ?? []) follow(handler, all());
  follow(code.dispatcher, record({ params: withName("name") }));
  follow(code.hook, withName("toolName"));
}
