import type { NotIntercepted } from "../events.js";
import type { Holder } from "./holder.js";
import { watchInlet } from "./inlet.js";
import type { HandlerMap } from "./sdk.js";

/** What is known of the `tools/call` handler in one server's map of handlers. */
export interface Dispatcher {
  holder?: Holder;
  /** Says what user code sees a call before the dispatcher does. */
  checkInlet?(): NotIntercepted | undefined;
  /** It took the place of one that could be held. */
  isReplacement?: boolean;
  /** The files of the code that registered it, nearest first. */
  files: string[];
}

export const dispatchers = new WeakMap<HandlerMap, Dispatcher>();

/** Gives the dispatcher that was just registered on the holder's server to that holder. */
export function adoptDispatcher(holder: Holder): void {
  const dispatcher = dispatchers.get(holder.protocol._requestHandlers);
  if (dispatcher) Object.assign(dispatcher, { holder, checkInlet: watchInlet(holder.protocol) });
}

export function whyNotIntercepted(
  dispatcher: Dispatcher | undefined,
  tool: string,
): NotIntercepted | undefined {
  if (!dispatcher?.holder) return dispatcher?.isReplacement ? "dispatcher-replaced" : "own-dispatcher";
  return dispatcher.checkInlet?.() ?? dispatcher.holder.hold(tool);
}
