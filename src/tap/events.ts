// What argproof and its taps agree on. The events themselves are defined in event-schema.ts.
import type { RequestId } from "../mcp/types.js";
import type { EnvironmentEvent, TapEvent } from "./event-schema.js";

export type {
  CallEvent,
  NotIntercepted,
  Position,
  ProofEvent,
  TapEvent,
  TappedStack,
} from "./event-schema.js";

/** The environment variables that switch a tap on: the file for its events, and the `Mode`. */
export const TAP_FILE = "ARGPROOF_TAP_FILE";
export const TAP_MODE = "ARGPROOF_TAP_MODE";
/** Set where the calls come over HTTP, and not on stdin. */
export const TAP_HTTP = "ARGPROOF_TAP_HTTP";
/** Set where the taps are to report the server's environment. */
export const TAP_ENVIRONMENT = "ARGPROOF_TAP_ENVIRONMENT";

/** In the sandbox, a call whose id is a string that starts so is intercepted, as in a dry run. */
export const DRY_ID_PREFIX = "dry-";

/** A tap that can't write an event makes its file read-only, which works even on a full disk. */
export const EVENTS_LOST_MODE = 0o400;

/** An intercepted `tools/call` of a name that starts so is answered by a throw-away tool. */
export const CANARY_PREFIX = "argproof_canary_";

/** What the Node tap shares with the observer, under the library's `HOOK_KEY`. */
export interface TapChannel {
  emit(event: TapEvent | EnvironmentEvent): void;
  /** The id of the request that the running code descends from. */
  currentId(): RequestId | undefined;
  /** Whether the call is in its dispatcher and has no answer yet. Known in the sandbox only. */
  isRunning(id: RequestId): boolean;
  /** Whether the call's handler entry is seen, which tells more than its validators do. */
  seesEntry(id: RequestId): boolean;
  /** Runs `step` without counting what it reads of the arguments. */
  unwatched<Result>(step: () => Result): Result;
  /** A validator has made `output` from `input`, so a read of the one is a read of the other. */
  validated(id: RequestId, input: unknown, output: unknown): void;
}
