import { calls, enter, errorResult } from "./channel.js";
import { type Holder, stubProperty, validatorOf } from "./holder.js";
import { basePrototype, isWrittenIn } from "./pristine.js";
import type { AnyFunction, FastSession, FastTool } from "./sdk.js";

/** Many hand-written servers have a `setupToolHandlers` too. Only fastmcp's has all of these. */
const FINGERPRINT = ["parameter validation failed", "streamContent", "reportProgress", ".execute("];

const stubbed = new WeakSet<object>();

export function fastmcpHolder(session: FastSession, tools: FastTool[]): Holder | undefined {
  const setUp = session.setupToolHandlers;
  const isFastmcp =
    isWrittenIn(setUp, basePrototype(session, "setupToolHandlers")?.constructor) &&
    FINGERPRINT.every((mark) => String(setUp).includes(mark));
  if (!isFastmcp) return undefined;
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  for (const tool of tools) stubTool(tool);
  return {
    protocol: session.server,
    hold: (name) => (stubbed.has(byName.get(name) ?? {}) ? undefined : "unknown-tool"),
    describe(name) {
      const schema = byName.get(name)?.parameters;
      return { stack: { framework: "fastmcp", validator: validatorOf(schema) }, schema };
    },
  };
}

function stubTool(tool: FastTool): void {
  if (stubbed.has(tool) || Object.isSealed(tool)) return;
  stubProperty(
    tool,
    "execute",
    (real): AnyFunction =>
      async function (...args) {
        return enter(calls.getStore(), args[0])
          ? (real as AnyFunction).apply(this, args)
          : errorResult("dry run");
      },
  );
  stubbed.add(tool);
}
