// Each `tools/list` is answered on the side with a proof: what the tap can intercept, and what it found running.

import { attempt, whenSettled } from "../../common/attempt.js";
import type { RequestId } from "../../mcp/types.js";
import { channel } from "./channel.js";
import { type Dispatcher, dispatchers, whyNotIntercepted } from "./dispatchers.js";
import { reportEnvironment, start } from "./environment.js";
import { withDefinedInput } from "./library.js";
import { ownFiles } from "./own-frames.js";
import type { HandlerMap, RequestHandler } from "./sdk.js";
import { unlistableField } from "./unlistable.js";
import { describeLibraries } from "./versions.js";

/** Pipes and sockets do nothing until something is sent to them. */
const ONLY_WAITS = /^(Pipe|TTY|TCP)/;

export function proveListings(handlers: HandlerMap, list: RequestHandler): RequestHandler {
  return (request, context) => {
    // Where the proof fails, no tool counts as intercepted.
    const prove = (result: unknown) => emitProof(request.id, dispatchers.get(handlers), result);
    const explain = (error: unknown) => emitUnlistable(request.id, dispatchers.get(handlers), error);
    return whenSettled(() => list(request, context), prove, explain);
  };
}

function emitUnlistable(id: RequestId, dispatcher: Dispatcher | undefined, error: unknown): void {
  for (const tool of dispatcher?.framework?.toolNames?.() ?? []) {
    const path = unlistableField(dispatcher?.framework?.describe(tool).schema, error);
    if (path) channel.emit({ type: "unlistable", id, tool, path });
  }
}

function emitProof(id: RequestId, dispatcher: Dispatcher | undefined, result: unknown): void {
  const listed = (result as { tools?: { name?: unknown; inputSchema?: unknown }[] } | undefined)?.tools;
  const tools = (Array.isArray(listed) ? listed : []).map((tool) => {
    const name = String(tool?.name);
    const described = dispatcher?.framework?.describe(name) ?? { stack: { framework: "low-level" as const } };
    return {
      name,
      notIntercepted: whyNotIntercepted(dispatcher, name),
      ...withDefinedInput(described, tool?.inputSchema),
    };
  });
  attempt(reportEnvironment);
  channel.emit({
    type: "proof",
    id,
    idle: process.getActiveResourcesInfo().every((resource) => ONLY_WAITS.test(resource)),
    versions: { node: process.versions.node },
    start,
    ...attempt(() => describeLibraries(dispatcher?.files ?? [], tools)),
    files: attempt(() => ownFiles(dispatcher?.files ?? [])),
    tools: tools.map(({ name, notIntercepted, stack }) => ({ name, notIntercepted, stack })),
  });
}
