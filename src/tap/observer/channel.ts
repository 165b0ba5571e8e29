import type { RequestId } from "../../mcp/types.js";
import type { Effect } from "../../run/types.js";
import { HOOK_KEY } from "../../tool/audit-hook.js";
import type { TapChannel } from "../events.js";
import { idFromStdin } from "./requests.js";
import { wrap } from "./wrap.js";

const tap = (globalThis as unknown as { [HOOK_KEY]: TapChannel })[HOOK_KEY];

export const channel: TapChannel = { ...tap, currentId: () => tap.currentId() ?? idFromStdin() };

/** A longer body is left out whole: a part could neither be compared nor safely masked. */
const LONGEST_BODY = 65_536;

export function reportEffect(id: RequestId | undefined, { kind, target, body }: Effect): void {
  const kept = body && body.length > LONGEST_BODY ? `(${body.length} characters)` : body || undefined;
  channel.emit({ type: "effect", id, effect: { kind, target, body: kept } });
}

/** Reports what calls write through these methods of a stream or file handle, as the body of `action`. */
export function reportWrites(stream: object, methods: string[], action: Effect): void {
  for (const method of methods) {
    wrap(stream, method, (original, self, args) => {
      const [id, body] = [channel.currentId(), textOf(args[0])];
      if (id !== undefined && body) reportEffect(id, { ...action, body });
      return original.apply(self, args);
    });
  }
}

/** Undefined for what can't be read without using it up, such as a stream. */
export function textOf(data: unknown): string | undefined {
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString();
  return typeof data === "string" ? data : undefined;
}
