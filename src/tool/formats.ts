// What to tell a model whose text misses a format. A schema library's pattern for one is too long to act on.
import { compilePattern } from "../schema/pattern.js";
import { patternsOf, type Shape } from "../schema/shapes.js";
import { isInFormat } from "../schema/validator.js";

const DAY = "2030-12-31";
const CLOCKS = ["09:30:00", "09:30:00.000", "09:30:00.000000", "09:30"];
const OFFSET = "+02:00";

/** `text` missed the format of `way`, or the pattern that narrows it. Undefined where the pattern says it best. */
export function formatMessage(way: Shape, text: string): string | undefined {
  const format = String(way.format);
  const fits = (example: string) =>
    patternsOf(way).every((pattern) => compilePattern(pattern)?.test(example));
  if (format === "date-time") {
    const example = CLOCKS.map((clock) => `${DAY}T${clock}Z`).find(fits);
    if (example === undefined) return undefined;
    const zone = fits(example.replace("Z", OFFSET))
      ? `with Z or an offset such as ${OFFSET}`
      : "in UTC: convert a time that has an offset";
    return `must be a date-time like "${example}", ${zone}`;
  }
  return isInFormat(format, text) ? undefined : `must match format "${format}"`;
}
