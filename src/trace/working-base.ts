// A schema often marks as optional what the handler can't do without: "either name or manifest is needed".
// The least valid sample then stops short, and so does every sample one step from it.
import { groupBy } from "../common/group.js";
import { splitPointer } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { getOwn, isObject, type JsonObject, setOwn } from "../json/value.js";
import type { Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import type { Sample } from "../samples/types.js";

const MOST_FIELDS = 30;

/** The call ended in an error before it did anything. */
export function isStalled({ reply, effects }: Trace): boolean {
  return (reply === "isError" || reply === "rpc-error") && effects === undefined;
}

/** For each field in the schema's order: the base with that field, and with all the fields so far. */
export function fullerBases(base: Sample, samples: Sample[]): Sample[] {
  const least = sentValue(base.text) as JsonObject;
  const grown = { ...least };
  const texts = new Set<string>();
  const plain = samples.filter(
    ({ scenario, valid }) => valid && (scenario === "valid" || scenario === "enum-member"),
  );
  const fields = [...groupBy(plain, (sample) => splitPointer(sample.path ?? "")[0] ?? "")];
  for (const [key, [first]] of fields.slice(0, MOST_FIELDS)) {
    const sent = sentValue(first.text);
    const value = isObject(sent) ? getOwn(sent, key) : undefined;
    if (value === undefined) continue;
    setOwn(grown, key, value);
    texts.add(stringifyExact({ ...least, [key]: value })).add(stringifyExact(grown));
  }
  return [...texts].map((text) => ({ ...base, text }));
}
