import type { Debugger, InspectorNotification, Runtime, Session } from "node:inspector";

const SLOT = "argproof.frame";

export function callSites(limit = 16): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: limit, prepareStackTrace: (_: Error, sites: unknown) => sites });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites;
}

export interface Frame {
  self: unknown;
  firstArgument: unknown;
}

/**
 * Reads the nearest calling frame of that name, through one pause of an in-process inspector. No port
 * is opened. It takes tens of milliseconds, and Node's permission model forbids it.
 */
export function readFrame(functionName: string): Frame | undefined {
  let frame: Frame | undefined;
  try {
    const session: Session = new (require("node:inspector").Session)();
    session.connect();
    session.once("Debugger.paused", ({ params }: InspectorNotification<Debugger.PausedEventDataType>) => {
      const found = params.callFrames.find((each) => each.functionName === functionName);
      if (!found) return;
      frame = { self: fetchObject(session, found.this), firstArgument: undefined };
      const read = { callFrameId: found.callFrameId, expression: "arguments[0]", silent: true };
      session.post("Debugger.evaluateOnCallFrame", read, (error, evaluated) => {
        if (frame && !error)
          frame.firstArgument = fetchObject(session, (evaluated as Runtime.EvaluateReturnType).result);
      });
    });
    session.post("Debugger.enable");
    // biome-ignore lint/suspicious/noDebugger: this is the pause
    debugger;
    session.disconnect();
  } catch {
    return undefined;
  }
  return frame;
}

function fetchObject(session: Session, { objectId }: Runtime.RemoteObject): unknown {
  const slot = Symbol.for(SLOT);
  const functionDeclaration = `function () { globalThis[Symbol.for("${SLOT}")] = this; }`;
  if (objectId) session.post("Runtime.callFunctionOn", { objectId, functionDeclaration });
  const object = Reflect.get(globalThis, slot);
  Reflect.deleteProperty(globalThis, slot);
  return object;
}
