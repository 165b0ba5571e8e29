import { compactText, stringifyExact, tryParseExact } from "../json/text.js";
import { isObject, isTooDeep, type JsonObject } from "../json/value.js";
import type { Notice } from "../run/types.js";
import type { Reference } from "../schema/reference.js";
import { notice } from "../wording/notice.js";
import { thin } from "./thin.js";
import type { Sample } from "./types.js";
import { Values } from "./values.js";
import { Walk } from "./walk.js";

export interface Generated {
  /** The first is the base. There are none where no valid base was found. */
  samples: Sample[];
  notices: Notice[];
}

interface Base {
  value: JsonObject;
  text: string;
}

const NAMED_IN_A_NOTICE = 5;

/** `example` is the JSON text of the base, where the user gives one. */
export function generateSamples(tool: string, reference: Reference, example?: string): Generated {
  const values = new Values(reference);
  const given = example === undefined ? undefined : givenBase(reference, example);
  const notices = example !== undefined && given === undefined ? [notice("example-invalid")] : [];
  const base = given ?? findBase(values);
  if (base === undefined) return { samples: [], notices: [...notices, notice("no-base-sample")] };

  const walk = new Walk(tool, values, base.value, base.text);
  const samples = thin(walk.samples);
  notices.push(
    ...listNotice("fields-unreached", [...walk.unreached]),
    ...listNotice("bounds-untried", [...walk.untried]),
    ...listNotice("pattern-slow", values.strings.slowPatterns),
  );
  if (walk.isCut || reference.shapes.isCapped) notices.push(notice("fields-capped"));
  if (samples.length < walk.samples.length) {
    notices.push(
      notice("samples-capped", { kept: String(samples.length), all: String(walk.samples.length) }),
    );
  }
  return { samples, notices };
}

function givenBase(reference: Reference, example: string): Base | undefined {
  const value = tryParseExact(example);
  const isUsable = isObject(value) && !isTooDeep(value) && reference.isValid(value);
  return isUsable ? { value, text: compactText(example) } : undefined;
}

/** Only the base may guess at an unknown format: the server's answer to it shows whether the guess was right. */
function findBase(values: Values): Base | undefined {
  values.strings.mayGuess = true;
  const value = leastArguments(values);
  values.strings.mayGuess = false;
  return value && { value, text: stringifyExact(value) };
}

function leastArguments(values: Values): JsonObject | undefined {
  const { reference } = values;
  for (const shape of reference.shapes.of(reference.schema)) {
    const value = values.ofShape(reference.schema, shape, "object", "");
    if (isObject(value) && reference.isValid(value)) return value;
  }
  return undefined;
}

export function listNotice(
  code: "fields-unreached" | "bounds-untried" | "pattern-slow" | "fields-unexercised",
  names: string[],
): Notice[] {
  if (names.length === 0) return [];
  const shown = names.slice(0, NAMED_IN_A_NOTICE).map((name) => name.slice(0, 200));
  return [notice(code, { list: (names.length > shown.length ? [...shown, "…"] : shown).join(", ") })];
}
