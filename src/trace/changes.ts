import { differences } from "../json/changes.js";
import { stringifyExact } from "../json/text.js";
import type { Json } from "../json/value.js";
import type { Change } from "../run/types.js";
import { fieldAt } from "../schema/fields.js";
import type { Reference } from "../schema/reference.js";

/** What `layer` did, to make `after` from `before`. */
export function changesBy(
  layer: string,
  before: Json,
  after: Json,
  reference: Reference | undefined,
): Change[] {
  const isDeclared = (path: string) =>
    reference === undefined || fieldAt(reference.shapes, path, after).named;
  const text = (value: Json | undefined) => (value === undefined ? undefined : stringifyExact(value));
  return differences(before, after, isDeclared).map((difference) => ({
    path: difference.path,
    kind: difference.kind,
    layer,
    before: text(difference.before),
    after: text(difference.after),
  }));
}
