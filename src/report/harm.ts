// Which example to lead with.
import { haveSameLetters, nearestName } from "../json/nearest.js";
import { lastKey, parentPointer } from "../json/pointer.js";
import type { Change, Tool, Trace } from "../run/types.js";
import { isWrite } from "../trace/uses/in-use.js";

/** The switches that keep a call harmless, and those that widen what it does. */
const SAFEGUARD = /dry.?run|preview|simulat|read.?only|(?:validate|check).?only|confirm/i;
const WIDENER = /force|overwrite|recursive|cascade|prune|purge/i;
const DESTRUCTIVE = /\b(?:delete|destroy|purge|remove|uninstall)\b/i;

/** How plainly an example shows harm. A write comes first; then "false" read as true, and then a lost switch. */
export function harmOf(trace: Trace | undefined, tool: Tool | undefined): number {
  if (trace === undefined) return 0;
  // A key that means nothing can't send a write astray.
  if (trace.scenario === "unknown-key") return 1;
  const effects = trace.effects ?? [];
  const writes = effects.filter((effect) => isWrite(effect, tool ?? {}));
  const destroys = writes.some(({ target }) => DESTRUCTIVE.test(target));
  return (
    (writes.length > 0 ? 40 : 0) + (destroys ? 2 : 0) + (effects.length > 0 ? 1 : 0) + harmOfValue(trace)
  );
}

function harmOfValue(trace: Trace): number {
  const { scenario, path = "", changes } = trace;
  const inverted = changes.find(({ before, after }) => before === '"false"' && after === "true");
  if (inverted) return WIDENER.test(lastKey(inverted.path)) ? 26 : 20;
  if (scenario !== "misspelled") return 1;
  const filled = defaultInItsPlace(trace);
  const dropped = changes.find((change) => change.path === path);
  const isSwitch = /^(?:true|false)$/.test(dropped?.before ?? filled?.after ?? "");
  // Models change a key's case style more often than its letters.
  const isStyle = filled !== undefined && haveSameLetters(filled.path, path);
  return (
    2 + (SAFEGUARD.test(lastKey(path)) ? 8 : 0) + (isSwitch ? 3 : 0) + (filled ? 2 : 0) + Number(isStyle)
  );
}

/** The default that was filled in for the field that a misspelled key was meant to be. */
export function defaultInItsPlace({ scenario, path, changes }: Trace): Change | undefined {
  if (scenario !== "misspelled" || path === undefined) return undefined;
  const siblings = changes.filter(
    (change) => change.kind === "filled" && parentPointer(change.path) === parentPointer(path),
  );
  const meant = nearestName(
    lastKey(path),
    siblings.map((change) => lastKey(change.path)),
  );
  return siblings.find((change) => lastKey(change.path) === meant);
}
