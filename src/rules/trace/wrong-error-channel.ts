import { HANDSHAKE_PROTOCOL, HEADER_MISMATCH } from "../../mcp/types.js";
import { SERVER_LAYER } from "../../run/types.js";
import { INVALID_PARAMS } from "../../tool/sdk.js";
import type { Rule } from "../rule.js";

export const wrongErrorChannel: Rule<"wrong-error-channel"> = {
  id: "wrong-error-channel",
  severity: "note",
  check({ traces, layers }) {
    // Earlier versions of the protocol asked for the JSON-RPC error.
    const protocol = layers.find(({ id }) => id === SERVER_LAYER)?.protocol ?? "";
    if (protocol < HANDSHAKE_PROTOCOL) return [];
    return traces
      .filter(({ reply, errorCode, outcome, valid, sent = "{}" }) => {
        // Arguments that are no object make a malformed request, for which that error is right.
        if (reply !== "rpc-error" || valid !== false || !sent.startsWith("{")) return false;
        // So is the error for a value that no HTTP header can mirror.
        return errorCode === INVALID_PARAMS || (outcome === "rejected" && errorCode !== HEADER_MISMATCH);
      })
      .map((trace) => ({ trace }));
  },
};
