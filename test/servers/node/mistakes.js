// Each tool trips the rule that it is named after.
import { fromJsonSchema } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serveSdk2 } from "./serve.js";

const object = z.strictObject;

/** Advertises `schema`, and gives the handler what `change` makes of the arguments. */
const unchecked = (schema, change = (value) => value) => ({
  "~standard": {
    version: 1,
    vendor: "test",
    validate: (value) => ({ value: change(value) }),
    jsonSchema: { input: () => schema },
  },
});
const closed = (properties, required) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

await serveSdk2({
  "invalid-accepted": object({ n: z.int().meta({ maximum: 5 }) }),
  "format-accepted": object({ to: z.string().meta({ format: "email" }) }),
  "invalid-replaced": object({ n: z.int().min(1).catch(20) }),
  "meaning-changed": object({ force: z.coerce.boolean().optional() }),
  "string-parsed": object({
    code: z.string().transform((text) => (/^\d+$/.test(text) ? Number(text) : text)),
  }),
  "value-converted": object({
    n: z.preprocess((value) => (value === "10" ? 10 : value), z.int().min(10).max(10)),
  }),
  "valid-changed": object({ text: z.string().toUpperCase() }),
  "valid-rejected": object({
    n: z
      .int()
      .min(0)
      .max(9)
      .refine((n) => n !== 9),
  }),
  "key-dropped": z.object({ dryRun: z.boolean().default(false) }),
  "key-dropped-closed": z.object({ dryRun: z.boolean().optional() }).meta({ additionalProperties: false }),
  "key-renamed": z.preprocess(
    ({ dry_run, ...rest }) => (dry_run === undefined ? rest : { ...rest, dryRun: dry_run }),
    object({ dryRun: z.boolean().default(false) }),
  ),
  "required-as-null": unchecked(closed({ label: { type: "string" } }, ["label"]), (value) => ({
    label: null,
    ...value,
  })),
  "default-differs": unchecked(closed({ n: { default: 20 } }), (value) => ({ n: 10, ...value })),
  "default-differs-in-a-branch": object({
    by: z.discriminatedUnion("kind", [
      object({ kind: z.literal("a"), n: z.int().default(1) }),
      object({ kind: z.literal("b"), n: z.int().default(1).meta({ default: 2 }) }),
    ]),
  }),
  "text-split": object({
    tags: z.preprocess(
      (value) => (typeof value === "string" ? value.split(",") : value),
      z.array(z.string()),
    ),
  }),
  "default-not-applied": fromJsonSchema(closed({ n: { type: "integer", default: 20 } })),
  "default-hidden": object({ n: z.int().optional() }).transform((value) => ({ n: 7, ...value })),
  "default-required": fromJsonSchema(closed({ n: { type: "integer", default: 20 } }, ["n"])),
  "default-invalid": unchecked(closed({ n: { type: "integer", default: "many" } })),
  "schema-invalid": unchecked(closed({ n: { type: "whole" } })),
  "ref-unresolved": unchecked(closed({ n: { $ref: "https://example.invalid/n.json" } })),
  "base-rejected": object({ id: z.string().refine((id) => id === "the one") }),
  "non-json": object({
    at: z.iso.datetime().transform((text) => new Date(text)),
    $argproof: z.string().optional(),
  }),
});
