// What a tap tells argproof: one JSON line an event, appended to a private file before the reply is sent.
import type { Json } from "../json/value.js";
import type { RequestId } from "../mcp/types.js";
import type { Effect, Stack, Step } from "../run/types.js";

/** The environment variables that switch a tap on. */
export const TAP_FILE = "ARGPROOF_TAP_FILE";
export const TAP_MODE = "ARGPROOF_TAP_MODE";
/** Set where the calls come over HTTP, and not on stdin. */
export const TAP_HTTP = "ARGPROOF_TAP_HTTP";

/** `hold` runs no handler. `observe` lets them run. `confined` is `observe` inside the sandbox, with effects. */
export type TapMode = "hold" | "observe" | "confined";

/** A `tools/call` of a name that starts so is answered by a throw-away tool, in `hold` mode. */
export const CANARY_PREFIX = "argproof_canary_";

/** Why a tap can't promise to stop a call at the handler. */
export type NotHeld =
  | "own-dispatcher"
  | "dispatcher-replaced"
  | "method-overridden"
  | "transport-wrapped"
  | "middleware"
  | "unknown-tool";

/** Answers each `tools/list`. */
export interface ProofEvent {
  type: "proof";
  id: RequestId;
  /** The runtime, SDK and validators: name to exact version, or to "unknown". */
  versions: Record<string, string>;
  /** The validator's options, where they can be read. */
  options?: Record<string, Json>;
  tools: { name: string; notHeld?: NotHeld; stack: Stack }[];
}

/** Values are tagged text (json/tagged.ts). `id` is the request's; only the observer may lack one. */
export type CallEvent =
  /** The canary got to the gate, and to the stub where the SDK lets a tool be added. */
  | { type: "canary"; id: RequestId; held: boolean }
  /** The call got to the dispatcher of a tool whose handler entry would be seen. */
  | { type: "dispatched"; id: RequestId }
  /** The gate refused a call that it could no longer hold. */
  | { type: "blocked"; id: RequestId; notHeld: NotHeld }
  | ({ type: "step"; id: RequestId; causes?: Record<string, string> } & Omit<Step, "layer">)
  | { type: "entry"; id: RequestId; value: string }
  /** The server's own validator ran; `output` is absent where it rejected. */
  | { type: "validator"; id?: RequestId; library: string; input: string; output?: string }
  | { type: "effect"; id?: RequestId; effect: Effect };

export type TapEvent = ProofEvent | CallEvent;

/** What the Node tap shares with the observer, under the library's `HOOK_KEY`. */
export interface TapChannel {
  emit(event: TapEvent): void;
  /** The id of the request that the running code descends from. */
  currentId(): RequestId | undefined;
}
