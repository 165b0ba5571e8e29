import { getOwn } from "../../json/value.js";
import { enter, errorResult, idOfCall } from "./channel.js";
import { type Framework, validatorOf, wrapProperty } from "./framework.js";
import { describeLibraryTool, trustedCallbacks } from "./library.js";
import type { AnyFunction, McpServer, ToolRecord } from "./sdk.js";
import { basePrototype, hasOnlyMethodsOf } from "./sdk-code.js";

/** The methods between the dispatcher and a handler. An override of one could reach real code. */
const CALL_PATH = [
  "validateToolInput",
  "executeToolHandler",
  "handleAutomaticTaskPolling",
  "validateToolOutput",
];

const intercepted = new WeakSet<object>();

export function mcpServerFramework(server: McpServer): Framework | undefined {
  if (!server._registeredTools || !server.server) return undefined;
  const sdkClass = basePrototype(server, "setToolRequestHandlers")?.constructor;
  const framework = server.server._middlewareFor || "toolInputSchemaJson" in server ? "sdk2" : "sdk1";
  const records = server._registeredTools;
  // Intercepting a record as it is read also covers one that is swapped in while a call is under way.
  const registry = new Proxy(records, { get: (target, name: string) => interceptRecord(target[name]) });
  server._registeredTools = registry;

  return {
    protocol: server.server,
    passesContext: true,
    intercept(name) {
      if (server._registeredTools !== registry || !hasOnlyMethodsOf(server, CALL_PATH, [sdkClass]))
        return "method-overridden";
      const record = interceptRecord(getOwn(records, name));
      return record && intercepted.has(record) ? undefined : "unknown-tool";
    },
    toolNames: () => Object.keys(records),
    describe(name) {
      const record = getOwn(records, name);
      const declaredWith = record && trustedCallbacks.get(realHandlers.get(record) ?? record);
      if (declaredWith) return describeLibraryTool(declaredWith);
      return {
        stack: { framework, validator: validatorOf(record?.inputSchema) },
        schema: record?.inputSchema,
      };
    },
    addCanary(name, handler) {
      // The SDK's own method: a wrapper around it is the user's code.
      const { registerTool, tool } = basePrototype(server, "setToolRequestHandlers") as McpServer;
      const quiet = Object.create(server, { sendToolListChanged: { value() {} } });
      if (registerTool) registerTool.call(quiet, name, {}, handler);
      else tool?.call(quiet, name, handler);
      return () => delete records[name];
    },
  };
}

const realHandlers = new WeakMap<ToolRecord, object>();

function interceptRecord(record: ToolRecord | undefined): ToolRecord | undefined {
  if (typeof record !== "object" || record === null || intercepted.has(record)) return record;
  const key = (["executor", "handler", "callback"] as const).find((each) => Object.hasOwn(record, each));
  if (key === undefined || !Object.getOwnPropertyDescriptor(record, key)?.configurable) return record;

  const guard = (real: AnyFunction, stop: () => unknown, isLibrary = false): AnyFunction =>
    function (...args) {
      const input = record.inputSchema;
      const code = () => ({ input, handlers: [real], self: this });
      const mayRun = isLibrary || enter(idOfCall(args.at(-1)), input ? args[0] : undefined, code);
      return mayRun ? real.apply(this, args) : stop();
    };
  wrapProperty(record, key, (real) => {
    const given = (key === "executor" ? record.handler : real) as object;
    realHandlers.set(record, given);
    if (typeof real === "function") {
      // The library reports its own steps and intercepts its own handler, so its callback must run.
      return guard(real as AnyFunction, () => errorResult("dry run"), trustedCallbacks.has(given));
    }
    // A task tool's result has no error form.
    const createTask = (real as { createTask?: AnyFunction } | undefined)?.createTask;
    if (typeof createTask !== "function") return real;
    const stop = () => Promise.reject(new Error("argproof: dry run"));
    return Object.create(real as object, { createTask: { value: guard(createTask.bind(real), stop) } });
  });
  intercepted.add(record);
  return record;
}
