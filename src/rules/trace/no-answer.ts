import type { Rule } from "../rule.js";
import { reachedServer } from "./seen.js";

export const noAnswer: Rule<"no-answer"> = {
  id: "no-answer",
  severity: "error",
  check: ({ traces }) =>
    traces
      .filter((trace) => trace.outcome === "timeout" && reachedServer(trace))
      .map((trace) => ({ trace, path: trace.path })),
};
