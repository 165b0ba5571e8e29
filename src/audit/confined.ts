import type { Reply } from "../mcp/types.js";
import type { Trace } from "../run/types.js";
import type { Reference } from "../schema/reference.js";
import type { CallEvent } from "../tap/events.js";

export interface ConfinedCall {
  /** Filled in from the reply alone. */
  trace: Trace;
  reply: Reply;
  events: CallEvent[];
}

/** Takes one tool's traces as far beyond the reply as the observer's events go. */
export function readConfined(calls: ConfinedCall[], _reference: Reference | undefined): void {
  for (const { trace, events } of calls) {
    const effects = events.flatMap((event) => (event.type === "effect" ? event.effect : []));
    if (effects.length > 0) trace.effects = effects;
  }
}
