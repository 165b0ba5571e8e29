import { type Shape, typesOf } from "../schema/shapes.js";

const USUAL = 10;

/** The numbers that a shape takes: `least` and `most` are themselves allowed. */
interface Range {
  least: number;
  most: number;
  /** Every allowed number is a multiple of this. Undefined where any fraction will do. */
  step: number | undefined;
}

/** Without the noise that binary arithmetic leaves: 0.3, not 0.30000000000000004. */
export const tidy = (value: number) => (Number.isInteger(value) ? value + 0 : Number(value.toPrecision(15)));

export function rangeOf(shape: Shape): Range {
  const { minimum = -Infinity, maximum = Infinity } = shape;
  const { exclusiveMinimum: above = -Infinity, exclusiveMaximum: below = Infinity } = shape;
  const step = stepOf(shape);
  if (step === undefined) {
    const span = Math.min(maximum, below) - Math.max(minimum, above);
    const margin = span > 1 ? 0.5 : span / 10;
    return {
      least: Math.max(minimum, tidy(above + margin)),
      most: Math.min(maximum, tidy(below - margin)),
      step,
    };
  }
  const least = Math.max(Math.ceil(tidy(minimum / step)), Math.floor(tidy(above / step)) + 1);
  const most = Math.min(Math.floor(tidy(maximum / step)), Math.ceil(tidy(below / step)) - 1);
  return { least: tidy(least * step), most: tidy(most * step), step };
}

function stepOf(shape: Shape): number | undefined {
  const { multipleOf } = shape;
  if (typesOf(shape)?.includes("number") ?? true) return multipleOf;
  for (let times = 1; multipleOf !== undefined && times <= 1000; times++) {
    if (Number.isInteger(tidy(multipleOf * times))) return tidy(multipleOf * times);
  }
  return 1;
}

/** The nearest numbers outside the range: an exclusive bound itself, where any fraction will do. */
export function outsideOf(shape: Shape): { below: number; above: number } {
  const { least, most, step } = rangeOf(shape);
  const { exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = step === undefined ? shape : {};
  return {
    below: Math.max(tidy(least - (step ?? 1)), exclusiveMinimum),
    above: Math.min(tidy(most + (step ?? 1)), exclusiveMaximum),
  };
}

/** The `nth` of the shape's plain numbers, which spread out from 10. Whole ones are preferred. */
export function plainNumber(shape: Shape, nth: number): number | undefined {
  const { least, most, step } = rangeOf(shape);
  if (least > most) return undefined;
  const stride = step ?? (most - least > nth + 1 ? 1 : undefined);
  if (stride === undefined) return tidy(least + (most - least) / (nth + 2));
  const [first, last] = [Math.ceil(tidy(least / stride)), Math.floor(tidy(most / stride))];
  const usual = Math.ceil(USUAL / stride);
  // A bound is what a clamp gives too, so the middle of a small range tells more.
  const middle = Number.isFinite(first) ? Math.ceil((first + last) / 2) : last;
  const start = usual < last ? Math.max(usual, first) : middle;
  const multiple = start + nth <= last ? start + nth : last - nth;
  return multiple < first ? undefined : tidy(multiple * stride);
}
