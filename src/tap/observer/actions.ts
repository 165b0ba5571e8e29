// Records what calls try to do, and gets the stand-in's answers to it.
import { getOrCompute } from "../../common/once.js";
import type { RequestId } from "../../mcp/types.js";
import type { Effect } from "../../run/types.js";
import { CallActions } from "../../stand-in/answers.js";
import { SCRIPT_FILE, scriptReader } from "../../stand-in/script-file.js";
import { channel } from "./channel.js";
import { wrap } from "./wrap.js";

export const currentScript = scriptReader(process.env[SCRIPT_FILE]);

const actionsByCall = new Map<RequestId | undefined, CallActions>();

/** With no id, the actions of the server's start and of its background work. */
export function actionsOf(id: RequestId | undefined): CallActions {
  const report = (effect: Effect) => channel.emit({ type: "effect", id, effect });
  return getOrCompute(actionsByCall, id, () => new CallActions(report));
}

/** Reports what calls write through these methods of a stream or file handle, as the body of `action`. */
export function reportWrites(stream: object, methods: string[], action: Effect): void {
  for (const method of methods) {
    wrap(stream, method, (original, self, args) => {
      const [id, body] = [channel.currentId(), textOf(args[0])];
      if (id !== undefined && body) actionsOf(id).add({ ...action, body });
      return original.apply(self, args);
    });
  }
}

/** Undefined for what can't be read without using it up, such as a stream. */
export function textOf(data: unknown): string | undefined {
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString();
  return typeof data === "string" ? data : undefined;
}
