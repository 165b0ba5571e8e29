import { lastKey, parentPointer } from "../../json/pointer.js";
import { kebab } from "../../samples/names.js";
import { BASE_SCENARIO } from "../../samples/types.js";
import type { Rule } from "../rule.js";

export const fieldUndeclared: Rule<"field-undeclared"> = {
  id: "field-undeclared",
  severity: "warning",
  *check({ tool, tools, traces }) {
    for (const path of tool.undeclared ?? []) {
      // Code that several tools share reads the keys of each.
      const isShared = tools.some(
        ({ tool: other }) =>
          other !== tool &&
          (other.undeclared?.includes(path) || other.fields?.some((field) => field.path === path)),
      );
      const isAlias = tool.fields?.some((field) => isAliasOf(path, field.path));
      if (isShared || isAlias || lastKey(path).startsWith("_")) continue;
      const base = traces.find(({ scenario }) => scenario === BASE_SCENARIO);
      yield { path, trace: base ?? traces.find(({ valid, reply }) => valid && reply) };
    }
  },
};

/** `dry_run` for `dryRun`, `tag` for `tags`, or `id` for `userId`. */
function isAliasOf(path: string, declared: string): boolean {
  const [a, b] = [path, declared].map((each) => kebab(lastKey(each)).replaceAll("-", "")) as [string, string];
  return parentPointer(path) === parentPointer(declared) && (a.includes(b) || b.includes(a));
}
