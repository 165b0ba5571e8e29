import type { Json } from "./value.js";

/** Fixed dates, so that no verdict depends on the day of the run. */
const [EARLIEST, LATEST] = [Date.UTC(2024, 0), Date.UTC(2100, 0)];
/** Later times since the epoch can't be told from limits such as 2^31. */
const LATEST_NUMBER = 2e12;

/** The time that a value names, if a clock could have given it: in ISO 8601, or in seconds or milliseconds. */
export function clockTime(value: Json | undefined): number | undefined {
  if (typeof value === "number")
    return [value, value * 1000].find((time) => time >= EARLIEST && time < LATEST_NUMBER);
  const time =
    typeof value === "string" && /^\d{4}-\d\d-\d\d(?:$|[T ])/.test(value) ? Date.parse(value) : Number.NaN;
  return time >= EARLIEST && time < LATEST ? time : undefined;
}
