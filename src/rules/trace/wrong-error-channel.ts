import { HANDSHAKE_PROTOCOL } from "../../mcp/types.js";
import { SERVER_LAYER } from "../../run/types.js";
import type { Rule } from "../rule.js";

export const wrongErrorChannel: Rule<"wrong-error-channel"> = {
  id: "wrong-error-channel",
  severity: "note",
  check({ traces, layers }) {
    // Earlier versions of the protocol asked for the JSON-RPC error.
    const protocol = layers.find(({ id }) => id === SERVER_LAYER)?.protocol ?? "";
    if (protocol < HANDSHAKE_PROTOCOL) return [];
    return traces
      .filter(({ reply, outcome, valid, sent = "{}", detail = "" }) => {
        // Arguments that are no object make a malformed request, for which that error is right.
        if (reply !== "rpc-error" || valid !== false || !sent.startsWith("{")) return false;
        // So is the error for a value that no HTTP header can mirror.
        return detail.startsWith("-32602") || (outcome === "rejected" && !detail.startsWith("-32020"));
      })
      .map((trace) => ({ trace }));
  },
};
