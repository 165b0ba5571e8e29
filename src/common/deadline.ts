import { createContext, runInContext } from "node:vm";

export class DeadlineError extends Error {}

/** Only code that `node:vm` starts can be given a timeout. */
const context = createContext({});

/** Runs synchronous work that a server's schema could make endless, such as a pattern that backtracks. */
export function withDeadline<T>(milliseconds: number, work: () => T): T {
  context.work = work;
  try {
    return runInContext("work()", context, { timeout: milliseconds });
  } catch (error) {
    if ((error as NodeJS.ErrnoException)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw new DeadlineError();
    throw error;
  }
}

/**
 * Does `work` on each item, and gives an item up where it alone overruns its time. Items share a watchdog
 * while they can, since each one costs a thread; so `work` must be safe to interrupt and run again.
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
