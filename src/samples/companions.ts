// Some fields matter only beside others, as `gracePeriod` does with `operation: "drain"`. No sample that is
// one step from the base shows those, so they are tried again in fuller arguments.
import { groupBy } from "../common/group.js";
import { appendPointer, splitPointer } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { getOwn, type Json, type JsonObject } from "../json/value.js";
import { sentValue } from "../run/values.js";
import type { Reference } from "../schema/reference.js";
import { withVerdict } from "./make.js";
import { BASE_SCENARIO, type Sample } from "./types.js";

const MAX_SETTINGS = 12;
const MAX_SAMPLES = 240;
const PLAIN = [
  "valid",
  "enum-member",
  "true",
  "false",
  "letters-only",
  "second-value",
  "between-bounds",
  "unknown-key",
];

/** For each of these top-level keys: two of its values in each of a few settings. `samples` are one tool's. */
export function withCompanions(keys: string[], samples: Sample[], reference: Reference): Sample[] {
  const base = samples.find(({ scenario }) => scenario === BASE_SCENARIO);
  if (base === undefined) return [];
  const plain = samples.filter(({ valid, path, scenario = "" }) => valid && path && PLAIN.includes(scenario));
  const byKey = groupBy(plain, ({ path = "" }) => splitPointer(path)[0] as string);
  const valuesOf = (key: string, of: Sample[] = byKey.get(key) ?? []) =>
    of.map(({ text }) => getOwn(sentValue(text) as JsonObject, key) as Json);

  // A flag most often switches the work off, or into something else.
  const optional = [...byKey].flatMap(([key, [first]]) =>
    first.scenario === "valid" || first.scenario === "enum-member" ? [[key, valuesOf(key, [first])[0]]] : [],
  );
  const least = sentValue(base.text) as JsonObject;
  const full: JsonObject = { ...Object.fromEntries(optional), ...least };
  // The base may have one of two alternatives, which then hides the other.
  const without = Object.keys(least)
    .map((key) => Object.fromEntries(Object.entries(full).filter(([other]) => other !== key)))
    .filter((setting) => reference.isValid(setting));
  const choices = [...byKey].flatMap(([key, own]) => {
    const members = own.filter(
      ({ scenario, path }) => scenario === "enum-member" && path === appendPointer("", key),
    );
    return keys.includes(key) ? [] : valuesOf(key, members).map((member) => ({ ...full, [key]: member }));
  });
  const settings = [
    ...new Map([full, ...without, ...choices].map((each) => [stringifyExact(each), each])).values(),
  ];

  const pairs = keys.map((key) => {
    const own = [...(Object.hasOwn(least, key) ? [least[key] as Json] : []), ...valuesOf(key)];
    return { key, values: own.length > 1 ? [own[0], own.at(-1)] : [] };
  });
  const room = Math.min(MAX_SETTINGS, Math.ceil(MAX_SAMPLES / (keys.length * 2)));
  const groups = settings.slice(0, room).map((setting) =>
    pairs.flatMap(({ key, values }) =>
      values.map((value) => ({
        path: appendPointer("", key),
        text: stringifyExact({ ...setting, [key]: value as Json }),
      })),
    ),
  );
  // One call of each setting comes again last, to show what differs between equal calls.
  return [...groups.flat(), ...groups.flatMap((group) => group.slice(0, 1))]
    .map((each, index) =>
      withVerdict({ ...base, ...each, id: `${base.tool}:companions+${index}`, scenario: "valid" }, reference),
    )
    .filter(({ valid }) => valid);
}
