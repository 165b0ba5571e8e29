import { createRequire } from "node:module";
import { join } from "node:path";
import type { Ajv, ValidateFunction } from "ajv";
import { eachWithDeadline } from "../common/deadline.js";
import { messageOf } from "../common/errors.js";
import { stringifyExact, tryParse } from "../json/text.js";
import { isObject, type Json, sameValue } from "../json/value.js";
import type { Change } from "../run/types.js";
import { sentValue } from "../run/values.js";
import type { AjvOptions, ValidatorSpec } from "./names.js";
import type { Batch, Passage, ReadyLayer } from "./passage.js";

/** These let Ajv take the schemas that servers really publish. None of them changes a value. */
const LENIENT = { strict: false, validateSchema: false, validateFormats: false };

/** Real Ajv: argproof's own copy, or the one installed in `folder`. */
export function ajvLayer({ id, options }: ValidatorSpec, folder?: string): ReadyLayer {
  const load = createRequire(folder === undefined ? import.meta.url : join(folder, "package.json"));

  function compile(schema: Json): ValidateFunction {
    const Dialect: typeof Ajv = load(moduleFor(schema)).default;
    const ajv = new Dialect({ ...LENIENT, ...options, meta: false, logger: false });
    // `$async` is Ajv's own keyword. It would turn every verdict into a promise.
    return ajv.compile({ ...JSON.parse(stringifyExact(schema)), $async: undefined });
  }

  function passBatch({ tool, texts }: Batch, timeoutMs: number): Passage[] {
    try {
      if (!isObject(tool.inputSchema)) throw new Error("it is not an object");
      const validate = compile(tool.inputSchema);
      const passages: Passage[] = [];
      // A pattern may backtrack without end.
      eachWithDeadline(
        [...texts.keys()],
        () => timeoutMs,
        (index) => {
          passages[index] = pass(validate, texts[index]);
        },
        (index) => {
          passages[index] = { outcome: "timeout", detail: "Ajv did not finish." };
        },
      );
      return passages;
    } catch (error) {
      const detail = `Ajv can't use the schema: ${messageOf(error)}`;
      return texts.map(() => ({ outcome: "error", detail }));
    }
  }

  return {
    causeOf: (change) => causeOf(change, options),
    pass: async (batches, timeoutMs) => ({
      layer: {
        id,
        kind: "validator",
        versions: { ajv: load("ajv/package.json").version },
        protocol: "none",
        options: { ...options, ...LENIENT },
      },
      passages: batches.map((batch) => passBatch(batch, timeoutMs)),
    }),
  };
}

function moduleFor(schema: Json): string {
  const dialect = isObject(schema) ? String(schema.$schema) : "";
  if (/draft-0\d/.test(dialect)) return "ajv";
  return dialect.includes("2019-09") ? "ajv/dist/2019.js" : "ajv/dist/2020.js";
}

function pass(validate: ValidateFunction, text: string | undefined): Passage {
  const value = tryParse(text ?? "{}");
  if (value === undefined)
    return { outcome: "skipped", detail: "A validator takes a value, and this text is not JSON." };
  const before = JSON.stringify(value);
  const passed = validate(value);
  const after = JSON.stringify(value);
  // Ajv works on the value in place. If it is unchanged, the original text is passed on.
  if (passed) return { outcome: "handled", output: sameValue(value, sentValue(text)) ? text : after };
  const error = validate.errors?.at(-1);
  const key = error?.params.additionalProperty;
  return {
    outcome: "rejected",
    corrected: after === before ? undefined : after,
    detail: `${error?.instancePath.slice(1) || "arguments"} ${error?.message}${key ? ` (${key})` : ""}`,
  };
}

function causeOf({ kind, before }: Change, { useDefaults, coerceTypes }: AjvOptions): string {
  if (kind === "rounded") return "JSON.parse";
  if (kind === "dropped") return "removeAdditional";
  if (before === undefined || !coerceTypes) return "useDefaults";
  return useDefaults === "empty" && kind === "replaced" ? "useDefaults" : "coerceTypes";
}
