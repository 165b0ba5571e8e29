import type { Runtime, Session } from "node:inspector";

/** The calling frames, nearest first, without the tap's own. */
export function callSites(limit = 24): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: limit, prepareStackTrace: (_: Error, sites: unknown) => sites });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites.filter((site) => site.getFileName() !== __filename);
}

/** The inspector's code and ours pass values through this global, for a moment. */
const SLOT = Symbol.for("argproof.inspector");
const IN_SLOT = `globalThis[Symbol.for("${SLOT.description}")]`;

/** An in-process session, which opens no port and answers at once. Node's permission model forbids it. */
function withInspector(use: (session: Session) => void): void {
  const session: Session = new (require("node:inspector").Session)();
  session.connect();
  try {
    use(session);
  } finally {
    session.disconnect();
    Reflect.deleteProperty(globalThis, SLOT);
  }
}

/** Reads the calling frames of that name, nearest first, through one pause of tens of milliseconds. */
export function readFrames(functionName: string): { self: object; args: unknown[] }[] {
  const frames: ReturnType<typeof readFrames> = [];
  Reflect.set(globalThis, SLOT, frames);
  withInspector((session) => {
    session.once("Debugger.paused", ({ params }) => {
      const expression = `${IN_SLOT}.push({ self: this, args: [...arguments] })`;
      for (const { callFrameId } of params.callFrames.filter((each) => each.functionName === functionName)) {
        session.post("Debugger.evaluateOnCallFrame", { callFrameId, expression, silent: true });
      }
    });
    session.post("Debugger.enable");
    // biome-ignore lint/suspicious/noDebugger: this is the pause
    debugger;
  });
  return frames;
}

/** The objects that the language hides in `target`: private fields by `#name`, and slots such as `[[Scopes]]`. */
export function internalsOf(target: object): Record<string, unknown> {
  const internals: Record<string, unknown> = {};
  Reflect.set(globalThis, SLOT, target);
  withInspector((session) =>
    session.post("Runtime.evaluate", { expression: IN_SLOT }, (_, { result }) => {
      Reflect.set(globalThis, SLOT, internals);
      const request = { objectId: result.objectId as string, ownProperties: true };
      session.post("Runtime.getProperties", request, (_, found) => {
        const { internalProperties = [], privateProperties = [] } = found as unknown as Record<
          string,
          Runtime.PropertyDescriptor[]
        >;
        for (const { name, value } of [...internalProperties, ...privateProperties]) {
          const functionDeclaration = `function () { ${IN_SLOT}[${JSON.stringify(name)}] = this; }`;
          if (value?.objectId)
            session.post("Runtime.callFunctionOn", { objectId: value.objectId, functionDeclaration });
        }
      });
    }),
  );
  return internals;
}
