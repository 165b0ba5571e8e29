// How frameworks take a schema: as a Standard Schema, or as zod.
import type { ObjectSchema, StandardFaces, StandardResult } from "./types.js";

export const VENDOR = "argproof";

interface ZodPayload {
  value: unknown;
  issues: object[];
}

/**
 * SDK 1.x and LangChain's tools take only zod, but they use it through zod's own functions, which ask no
 * more of a schema than `_zod`. The SDK lists a schema that has a `shape`. LangChain would rebuild one
 * whose type is "object", and lose the check.
 */
export function standardFaces<Args>(
  list: () => ObjectSchema,
  validate: (value: unknown) => StandardResult | Promise<StandardResult>,
): StandardFaces<Args> {
  function run(payload: ZodPayload) {
    return whenReady(validate(payload.value), ({ value, issues = [] }) => {
      for (const { message } of issues) payload.issues.push({ code: "custom", message, path: [] });
      return Object.assign(payload, { value });
    });
  }
  return {
    "~standard": { version: 1, vendor: VENDOR, validate, jsonSchema: { input: list, output: list } },
    _zod: { def: { type: "custom", shape: {} }, run, toJSONSchema: list },
  } as unknown as StandardFaces<Args>;
}

/** Keeps synchronous work synchronous. */
export function whenReady<T, U>(value: T | Promise<T>, next: (value: T) => U): U | Promise<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}
