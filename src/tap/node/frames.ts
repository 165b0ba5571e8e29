import type { Session } from "node:inspector";

const SLOT = "argproof.frame";

/** The calling frames, nearest first, without the tap's own. */
export function callSites(limit = 24): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: limit, prepareStackTrace: (_: Error, sites: unknown) => sites });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites.filter((site) => site.getFileName() !== __filename);
}

/**
 * Reads the calling frames of that name, nearest first, through one pause of an in-process inspector.
 * No port is opened. It takes tens of milliseconds, and Node's permission model forbids it.
 */
export function readFrames(functionName: string): { self: object; args: unknown[] }[] {
  const frames: ReturnType<typeof readFrames> = [];
  try {
    const session: Session = new (require("node:inspector").Session)();
    session.connect();
    session.once("Debugger.paused", ({ params }) => {
      for (const { callFrameId } of params.callFrames.filter((each) => each.functionName === functionName)) {
        const expression = `globalThis[Symbol.for("${SLOT}")] = { self: this, args: [...arguments] }`;
        session.post("Debugger.evaluateOnCallFrame", { callFrameId, expression, silent: true });
        frames.push(Reflect.get(globalThis, Symbol.for(SLOT)));
        Reflect.deleteProperty(globalThis, Symbol.for(SLOT));
      }
    });
    session.post("Debugger.enable");
    // biome-ignore lint/suspicious/noDebugger: this is the pause
    debugger;
    session.disconnect();
  } catch {
    // With no frames, the dispatcher counts as the server's own.
  }
  return frames;
}
