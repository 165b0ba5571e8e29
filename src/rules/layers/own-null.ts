import { tryParseExact } from "../../json/text.js";
import { getOwn } from "../../json/value.js";
import type { Change, Layer, Trace } from "../../run/types.js";
import { fieldAt } from "../../schema/fields.js";
import { allowsTypeOf } from "../../schema/shapes.js";
import { shownShapes } from "./schema-changes.js";

/** A strict host asks the model for null in place of an omitted field. That null was no mistake. */
export function undoesOwnNull(trace: Trace, change: Change, layers: Layer[]): boolean {
  if (change.kind !== "dropped" || change.before !== "null") return false;
  const shown = getOwn(layers.find(({ id }) => id === change.layer)?.shownSchemas, trace.tool);
  const shapes = shown === undefined ? undefined : shownShapes(shown);
  const field = shapes && fieldAt(shapes, change.path, tryParseExact(trace.made ?? "{}"));
  return field?.shapes.some((shape) => allowsTypeOf(shape, null)) ?? false;
}
