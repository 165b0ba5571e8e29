import { compactText, stringifyExact, tryParseExact } from "../json/text.js";
import { isObject, type JsonObject } from "../json/value.js";
import type { Notice } from "../run/types.js";
import type { Reference } from "../schema/reference.js";
import { notice } from "../wording/wording.js";
import type { Sample } from "./types.js";
import { Values } from "./values.js";
import { Walk } from "./walk.js";

export interface Generated {
  /** The first is the base. There are none where no valid base was found. */
  samples: Sample[];
  notices: Notice[];
}

/** `example` is the JSON text of the base, where the user gives one. */
export function generateSamples(tool: string, reference: Reference, example?: string): Generated {
  const values = new Values(reference.shapes);
  const given = example === undefined ? undefined : tryParseExact(example);
  const isUsable = isObject(given) && reference.isValid(given);
  const notices = example === undefined || isUsable ? [] : [notice("example-invalid")];
  const base = isUsable ? given : findBase(reference, values);
  if (base === undefined) return { samples: [], notices: [...notices, notice("no-base-sample")] };
  const walk = new Walk(tool, values, base, isUsable ? compactText(example as string) : stringifyExact(base));
  return { samples: walk.samples, notices };
}

function findBase(reference: Reference, values: Values): JsonObject | undefined {
  for (let nth = 0; nth < 4; nth++) {
    for (const shape of reference.shapes.of(reference.schema)) {
      const base = values.ofType(shape, "object", "", nth);
      if (isObject(base) && reference.isValid(base)) return base;
    }
  }
  return undefined;
}
