import type { Rule } from "../rule.js";
import { reachedServer } from "./seen.js";

export const noAnswer: Rule<"no-answer"> = {
  id: "no-answer",
  severity: "error",
  check: ({ traces }) =>
    traces
      // A handler may rightly wait for as long as a valid number tells it to.
      .filter(
        (trace) =>
          trace.outcome === "timeout" &&
          trace.notice?.code !== "not-followed:timeout" &&
          reachedServer(trace),
      )
      .map((trace) => ({ trace, path: trace.path })),
};
