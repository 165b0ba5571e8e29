import { createContext, Script } from "node:vm";

export class DeadlineError extends Error {}

let caller: { context: { work?: () => unknown }; script: Script } | undefined;

/** Runs synchronous work that a server's schema could make endless, such as a pattern that backtracks. */
export function withDeadline<T>(milliseconds: number, work: () => T): T {
  caller ??= { context: createContext({}), script: new Script("work()") };
  caller.context.work = work;
  try {
    return caller.script.runInContext(caller.context, { timeout: milliseconds });
  } catch (error) {
    if ((error as NodeJS.ErrnoException)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw new DeadlineError();
    throw error;
  } finally {
    caller.context.work = undefined;
  }
}

/**
 * Does `work` on each item, and gives an item up where it alone overruns its time. Items share a watchdog
 * while they can, since each one costs a thread; so `work` must bear being cut off and done again.
 */
export function eachWithDeadline<T>(
  items: readonly T[],
  milliseconds: (item: T) => number,
  work: (item: T) => void,
  giveUp: (item: T) => void,
): void {
  let next = 0;
  while (next < items.length) {
    const first = next;
    try {
      withDeadline(Math.ceil(milliseconds(items[first] as T)), () => {
        for (; next < items.length; next++) work(items[next] as T);
      });
    } catch (error) {
      if (!(error instanceof DeadlineError)) throw error;
      if (next === first) giveUp(items[next++] as T);
    }
  }
}
