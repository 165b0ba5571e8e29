import { isWithin, valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import type { Trace } from "../../run/types.js";
import type { SchemaIssue } from "../../schema/issues.js";
import type { ViolationFacts } from "../../wording/facts.js";
import type { Hit } from "../rule.js";

type ViolationHit = Hit<ViolationFacts> & { facts: ViolationFacts };

/** A hit for each field at fault. A union's own issue adds nothing to one inside it. */
export function issueHits(trace: Trace, sent: Json, issues: SchemaIssue[]): ViolationHit[] {
  const varied = issues.filter(({ path }) => path === trace.path);
  const relevant = varied.length > 0 ? varied : issues;
  const deepest = relevant.filter(
    (issue) => !relevant.some(({ path }) => path !== issue.path && isWithin(path, issue.path)),
  );
  return deepest.map(({ path, keyword, message }) => {
    const value = valueAt(sent, path);
    const text = value === undefined ? undefined : stringifyExact(value);
    return { trace, path, facts: { keyword, constraint: message, value: text } };
  });
}
