import { getOrCompute } from "../../common/once.js";
import { differences, spelledBoolean } from "../../json/changes.js";
import { valueAt } from "../../json/pointer.js";
import { parseExact } from "../../json/text.js";
import { clockTime } from "../../json/time.js";
import { type Json, sameValue } from "../../json/value.js";
import { type Change, SERVER_LAYER, type Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import { defaultOf, fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import type { Shape } from "../../schema/shapes.js";
import { walkSchema } from "../../schema/walk.js";

/** The clock may pass midnight between a listing and a call. */
const DAY_MS = 86_400_000;
const MAX_COMPARED = 10;

/** Whether `value` is what one of these shapes advertises, once the defaults inside it are filled too. */
export function isAdvertisedDefault(
  value: Json,
  shapes: Shape[],
  at: string,
  reference: Reference,
  dynamicDefaults: string[] = [],
): boolean {
  return shapes.some(({ default: advertised }) => {
    if (advertised === undefined) return false;
    if (sameValue(advertised, value)) return true;
    if (
      dynamicDefaults.some((pointer) => sameValue(valueAt(reference.schema as Json, pointer), advertised))
    ) {
      const time = clockTime(advertised);
      return (
        time === undefined || typeof value === "object" || Math.abs((clockTime(value) ?? 0) - time) <= DAY_MS
      );
    }
    return differences(advertised, value).every(({ path, kind, before = null, after = null }) => {
      // A transform applies to the default as it does to any value. Truthiness may invert it, though.
      if (kind === "converted") return typeof after !== "boolean" || spelledBoolean(before) === after;
      if (kind !== "filled") return kind === "rounded";
      const inner = fieldAt(reference.shapes, at + path, undefined).shapes;
      return isAdvertisedDefault(after, inner, at + path, reference, dynamicDefaults);
    });
  });
}

interface Fill {
  trace: Trace;
  change: Change;
  advertised: Json;
}

/** For each field with a default: the distinct other values that the server was seen to fill in. */
export function unexpectedFills(traces: Trace[], reference: Reference): Fill[][] {
  const byPath = new Map<string, Omit<Fill, "advertised">[]>();
  for (const trace of traces) {
    for (const change of trace.changes) {
      if (change.kind !== "filled" || change.layer !== SERVER_LAYER || change.inferred) continue;
      const distinct = getOrCompute(byPath, change.path, () => []);
      if (distinct.length < MAX_COMPARED && !distinct.some((each) => each.change.after === change.after))
        distinct.push({ trace, change });
    }
  }
  return [...byPath].map(([path, distinct]) =>
    distinct.flatMap((fill) => {
      const { shapes } = fieldAt(reference.shapes, path, sentValue(fill.trace.sent));
      const advertised = defaultOf(shapes);
      const isExpected = isAdvertisedDefault(
        parseExact(fill.change.after as string),
        shapes,
        path,
        reference,
      );
      return advertised === undefined || isExpected ? [] : { ...fill, advertised };
    }),
  );
}

/**
 * The dynamic defaults that two listings may not show: those that were filled in differently from call to
 * call, and dates, since a clock need not tick during a run. `traces` includes any repeated calls.
 */
export function varyingDefaults(traces: Trace[], reference: Reference): string[] {
  const differsOnRepeat = ({ trace, change }: Fill) =>
    traces.some(
      ({ sent, changes }) =>
        sent === trace.sent &&
        changes.some(({ path, after }) => path === change.path && after !== change.after),
    );
  const varying = unexpectedFills(traces, reference)
    .filter((fills) => fills.length > 1 || fills.some(differsOnRepeat))
    .map(([first]) => first?.advertised);
  const pointers: string[] = [];
  walkSchema(reference.schema, ({ default: value }, at) => {
    // An API's version is often a date, and a change of it must show.
    const isDate = clockTime(value) !== undefined && !/version/i.test(at);
    if (isDate || varying.some((each) => sameValue(each, value))) pointers.push(`${at}/default`);
  });
  return pointers;
}
