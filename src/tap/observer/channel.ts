import type { RequestId } from "../../mcp/types.js";
import type { Effect } from "../../run/types.js";
import { HOOK_KEY } from "../../tool/audit-hook.js";
import type { TapChannel } from "../events.js";

export const channel = (globalThis as unknown as { [HOOK_KEY]: TapChannel })[HOOK_KEY];

/** A longer body is left out whole: a part could neither be compared nor safely masked. */
const LONGEST_BODY = 65_536;

export function reportEffect(id: RequestId | undefined, { kind, target, body }: Effect): void {
  const kept = body && body.length > LONGEST_BODY ? `(${body.length} characters)` : body || undefined;
  channel.emit({ type: "effect", id, effect: { kind, target, body: kept } });
}

export type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Puts a wrapper in a method's place. A proxy keeps its name, length and `util.promisify` form. */
export function wrap(
  owner: object,
  name: string,
  around: (original: Method, self: unknown, args: unknown[]) => unknown,
): void {
  const methods = owner as Record<string, Method | undefined>;
  const original = methods[name];
  if (original) methods[name] = new Proxy(original, { apply: around });
}
