import type { Trace } from "../../run/types.js";
import type { Rule } from "../rule.js";
import { reachedServer } from "./seen.js";

const crashedInHandler = ({ notice }: Trace) => notice?.code === "not-followed:closed";

export const serverCrashed: Rule<"server-crashed"> = {
  id: "server-crashed",
  severity: "error",
  *check({ traces }) {
    // The sandbox may be the cause where no call gets through, and a made-up answer where the call had one.
    const worksInSandbox = traces.some(({ reply }) => reply === "success");
    for (const trace of traces) {
      const isOwnFault = crashedInHandler(trace) && worksInSandbox && trace.effects === undefined;
      if (isOwnFault || (trace.outcome === "crashed" && reachedServer(trace)))
        yield { trace, path: trace.path };
    }
  },
};
