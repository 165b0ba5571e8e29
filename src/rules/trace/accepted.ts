import { isWithin, valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import type { Trace } from "../../run/types.js";
import type { SchemaIssue } from "../../schema/issues.js";
import type { Hit } from "../rule.js";

/** A hit for each field at fault. A union's own issue adds nothing to one inside it. */
export function issueHits(trace: Trace, sent: Json, issues: SchemaIssue[]): Hit[] {
  const varied = issues.filter(({ path }) => path === trace.path);
  const telling = varied.length > 0 ? varied : issues;
  const deepest = telling.filter(
    (issue) => !telling.some(({ path }) => path !== issue.path && isWithin(path, issue.path)),
  );
  return deepest.map(({ path, keyword, message }) => {
    const value = valueAt(sent, path);
    const facts = {
      keyword,
      constraint: message,
      ...(value !== undefined && { value: stringifyExact(value) }),
    };
    return { trace, path, facts };
  });
}
