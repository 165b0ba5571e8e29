import { calls, enter, errorResult } from "./channel.js";
import { type Framework, validatorOf, wrapProperty } from "./framework.js";
import { internalsOf } from "./inspector.js";
import type { AnyFunction, FastSession, FastTool } from "./sdk.js";
import { basePrototype } from "./sdk-code.js";

/** Many hand-written servers have a `setupToolHandlers` too. Only fastmcp's has all of these. */
const FINGERPRINT = ["parameter validation failed", "streamContent", "reportProgress", ".execute("];

const intercepted = new WeakSet<object>();

export function fastmcpFramework(session: FastSession, tools: FastTool[]): Framework | undefined {
  const source = String(basePrototype(session, "setupToolHandlers")?.constructor);
  if (!Array.isArray(tools) || !FINGERPRINT.every((mark) => source.includes(mark))) return undefined;
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  for (const tool of tools) interceptTool(tool, session);
  return {
    protocol: session.server,
    intercept: (name) => (intercepted.has(byName.get(name) ?? {}) ? undefined : "unknown-tool"),
    toolNames: () => byName.keys(),
    describe(name) {
      const schema = byName.get(name)?.parameters;
      return { stack: { framework: "fastmcp", validator: validatorOf(schema) }, schema };
    },
  };
}

function interceptTool(tool: FastTool, session: FastSession): void {
  if (intercepted.has(tool) || Object.isSealed(tool)) return;
  const guard = (real: unknown): AnyFunction =>
    function (...args) {
      const id = calls.getStore();
      // The tool is the user's own object, so their start-up code may call `execute` too.
      const isCall = id !== undefined || (args[1] as { streamContent?: unknown } | undefined)?.streamContent;
      const code = () => ({
        input: tool.parameters,
        handlers: [real],
        self: this,
        hook: internalsOf(session)["#onToolCall"],
      });
      return !isCall || enter(id, args[0], code)
        ? (real as AnyFunction).apply(this, args)
        : errorResult("dry run");
    };
  wrapProperty(tool, "execute", guard);
  intercepted.add(tool);
}
