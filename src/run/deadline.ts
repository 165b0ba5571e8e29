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
