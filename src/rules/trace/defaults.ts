import { groupBy } from "../../common/group.js";
import { differences } from "../../json/changes.js";
import { valueAt } from "../../json/pointer.js";
import { parseExact } from "../../json/text.js";
import { type Json, sameValue } from "../../json/value.js";
import { SERVER_LAYER, type Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import { defaultOf, fieldAt } from "../../schema/fields.js";
import type { Shape } from "../../schema/shapes.js";
import { walkSchema } from "../../schema/walk.js";
import type { AuditedTool } from "../rule.js";

/** Whether `value` is what one of these shapes advertises, once the defaults inside it are filled too. */
export function isAdvertisedDefault(value: Json, shapes: Shape[], at: string, audited: AuditedTool): boolean {
  const { tool, reference } = audited;
  return shapes.some((shape) => {
    if (shape.default === undefined || reference === undefined) return false;
    if (sameValue(shape.default, value)) return true;
    if (tool.dynamicDefaults?.some((pointer) => sameValue(valueAt(tool.inputSchema, pointer), shape.default)))
      return true;
    return differences(shape.default, value).every(
      ({ path, kind, after }) =>
        kind === "rounded" ||
        (kind === "filled" &&
          isAdvertisedDefault(
            after as Json,
            fieldAt(reference.shapes, at + path, undefined).shapes,
            at + path,
            audited,
          )),
    );
  });
}

const DAY_MS = 86_400_000;

/** Today's date in any time zone, or a time near `now`, in ISO 8601 or since the epoch. */
function isPresent(value: Json | undefined, now: number): boolean {
  const isNear = (time: number) => Math.abs(time - now) < 2 * DAY_MS;
  if (typeof value === "number") return isNear(value) || isNear(value * 1000);
  return typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value) && isNear(Date.parse(value));
}

/**
 * The dynamic defaults that two listings don't show. A server that keeps its listing fills in another
 * value each time, and a clock may not tick during a run at all.
 */
export function varyingDefaults(audited: AuditedTool, traces: Trace[], now: number): string[] {
  const { tool, reference } = audited;
  if (reference === undefined) return [];
  const fills = traces.flatMap((trace) =>
    trace.changes
      .filter(({ kind, layer }) => kind === "filled" && layer === SERVER_LAYER)
      .map((change) => ({ trace, change })),
  );
  const varying: Json[] = [];
  for (const [path, atPath] of groupBy(fills, ({ change }) => change.path)) {
    const distinct = [...groupBy(atPath, ({ change }) => change.after).values()];
    if (distinct.length < 2) continue;
    const unadvertised = distinct.slice(0, 10).flatMap(([{ trace, change }]) => {
      const { shapes } = fieldAt(reference.shapes, path, sentValue(trace.sent));
      return isAdvertisedDefault(parseExact(change.after as string), shapes, path, audited)
        ? []
        : [defaultOf(shapes)];
    });
    const [advertised] = unadvertised;
    if (unadvertised.length > 1 && advertised !== undefined) varying.push(advertised);
  }
  const pointers: string[] = [];
  walkSchema(tool.inputSchema, (node, at) => {
    if (isPresent(node.default, now) || varying.some((value) => sameValue(value, node.default)))
      pointers.push(`${at}/default`);
  });
  return pointers;
}
