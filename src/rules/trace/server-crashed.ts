import type { Rule } from "../rule.js";
import { reachedServer } from "./seen.js";

export const serverCrashed: Rule<"server-crashed"> = {
  id: "server-crashed",
  severity: "error",
  check: ({ traces }) =>
    traces
      .filter((trace) => trace.outcome === "crashed" && reachedServer(trace))
      .map((trace) => ({ trace, path: trace.path })),
};
