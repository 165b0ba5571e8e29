import { isObject } from "../../json/value.js";
import { DIRECT, type Trace } from "../../run/types.js";
import type { Shape } from "../../schema/shapes.js";
import type { HitOf, Rule } from "../rule.js";

/** A heading such as "Args:", then a first entry such as "- query (string): …". */
const DOCUMENTED =
  /^[^\w가-힣]*(?:args|arguments|param(?:eter)?s|매개 ?변수|파라미터|인자|인수)[^\w가-힣]*:[^\w가-힣]*?\n[\s*`-]*(?!none|no\b|ctx|context|returns?\b)([a-z_]\w*)[`*]* ?[:(]/im;

export const schemaEmpty: Rule<"schema-empty"> = {
  id: "schema-empty",
  severity: "warning",
  *check({ tool, reference, traces }) {
    const roots = reference?.shapes.of(reference.schema) ?? [];
    if (roots.length === 0 || roots.some(describesMembers)) return;
    for (const trace of traces) {
      const sign = signIn(trace);
      if (sign) yield { schemaPath: "", trace, ...sign };
    }
    const required = roots.flatMap((root) => root.required ?? []).join(", ");
    if (required) yield { schemaPath: "", variant: "required", facts: { names: required } };
    const documented = DOCUMENTED.exec(tool.description?.slice(0, 10_000).normalize() ?? "")?.[1];
    if (documented) yield { schemaPath: "", variant: "prose", facts: { names: documented } };
  },
};

function describesMembers({ properties = {}, patternProperties, additionalProperties }: Shape): boolean {
  return (
    Object.keys(properties).length > 0 || patternProperties !== undefined || isObject(additionalProperties)
  );
}

/** Only `{}` is evidence: a tool without parameters may well refuse a stray key, or a call with no `arguments`. */
function signIn(trace: Trace): HitOf<"schema-empty"> | undefined {
  if (trace.via !== DIRECT || trace.sent !== "{}") return undefined;
  if (trace.outcome === "rejected") return { variant: "rejected" };
  const filled = trace.changes.filter(({ before, path }) => before === undefined && path !== "");
  if (filled.length === 0) return undefined;
  return { variant: "filled", facts: { names: filled.map(({ path }) => path.slice(1)).join(", ") } };
}
