// A sample that the reference validator passes must pass the validator that published the schema too.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { toJsonSchemaCompat } from "@modelcontextprotocol/sdk/server/zod-json-schema-compat.js";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod3";
import { needPython, python } from "../python/support.js";
import { generate, MEANT_VALID } from "./support.js";

/** The samples that a server must take. It fails where one that was meant to be valid is not. */
function validSamples(schema) {
  const { samples, notices, isValid } = generate(schema);
  expect(notices).toEqual([]);
  const meant = samples.filter(({ scenario, text }) => MEANT_VALID.test(scenario) && !text.includes('"09:3'));
  expect(meant.filter((sample) => !isValid(sample) && sample.scenario !== "enum-member")).toEqual([]);
  expect(meant.length).toBeGreaterThan(1);
  return samples.filter(isValid).filter(({ text }) => text !== undefined);
}

function checkFields(fields, publish, accepts) {
  test.each(Object.entries(fields))("%s", (_, field) => {
    const [schema, validator] = publish(field);
    // zod 3 advertises date-time and refuses an offset, which is the fault that this sample is for.
    const refused = validSamples(schema)
      .filter(({ scenario }) => scenario !== "time-offset")
      .filter(({ text }) => !accepts(validator, JSON.parse(text)));
    expect(refused.map(({ id, text }) => `${id} ${text}`)).toEqual([]);
  });
}

/** What zod 3 and zod 4 spell alike. */
const zodFields = (z) => ({
  ...Object.fromEntries(
    "email url uuid cuid cuid2 ulid nanoid emoji base64 base64url datetime date duration"
      .split(" ")
      .map((format) => [format, z.string()[format]()]),
  ),
  "email with bounds": z.string().email().min(5).max(254),
  "url with bounds": z.string().url().min(1).max(2000),
  "url with a prefix": z.string().url().startsWith("https://api."),
  "uuid with its length": z.string().uuid().length(36),
  "prefix and suffix": z.string().startsWith("id_").endsWith(".json"),
  includes: z.string().includes("@").min(8),
  password: z.string().regex(/^(?=.*[A-Z])(?=.*\d)(?=.*[!@#]).{12,40}$/),
  slug: z
    .string()
    .regex(/^[a-z0-9]+(?:-[a-z0-9]+)*$/)
    .min(3)
    .max(60),
  hangul: z.string().regex(/^[가-힣]{2,4}$/),
  integer: z.number().int(),
  positive: z.number().positive().lt(1),
  cents: z.number().multipleOf(0.01).min(0.07).max(99.99),
  steps: z.number().int().multipleOf(15).gt(0).lt(60),
  tuple: z.tuple([z.string(), z.number().int()]),
  "tuple with a rest": z.tuple([z.boolean()]).rest(z.string().email()),
  map: z.record(z.string().min(2).max(3), z.array(z.number()).nonempty()),
  nullable: z.enum(["a", "b"]).nullable().default("a"),
  union: z.union([z.string().url(), z.number().min(3), z.array(z.string().uuid()).max(2)]),
  tagged: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("a"), size: z.number().int().min(1) }).strict(),
    z.object({ kind: z.literal("b"), when: z.string().datetime().optional() }).strict(),
  ]),
});

describe("zod 4", () => {
  const tree = z.strictObject({
    name: z.string(),
    get children() {
      return z.array(tree).optional();
    },
  });
  const formats =
    "guid uuidv7 ipv4 ipv6 cidrv4 cidrv6 e164 ksuid xid hostname hex mac jwt int32 uint32 float32 json";
  checkFields(
    {
      ...zodFields(z),
      ...Object.fromEntries(formats.split(" ").map((format) => [format, z[format]()])),
      time: z.iso.time(),
      hash: z.hash("sha256"),
      lowercase: z.string().lowercase().min(2),
      template: z.templateLiteral(["v", z.int(), "-", z.enum(["a", "b"])]),
      "map of an enum": z.record(z.enum(["x", "y"]), z.boolean()),
      tree,
    },
    (field) => {
      const validator = z.strictObject({ field: field.optional() });
      return [z.toJSONSchema(validator, { io: "input" }), validator];
    },
    (validator, value) => validator.safeParse(value).success,
  );
});

describe("zod 3", () => {
  checkFields(
    { ...zodFields(z3), ip: z3.string().ip(), cidr: z3.string().cidr({ version: "v4" }) },
    (field) => {
      const validator = z3.object({ field: field.optional() }).strict();
      return [toJsonSchemaCompat(validator), validator];
    },
    (validator, value) => validator.safeParse(value).success,
  );
});

test("a time suits zod 3, which takes no offset although its format asks for one", () => {
  const validator = z3.object({ at: z3.string().time() });
  const [base] = generate(toJsonSchemaCompat(validator)).samples;
  expect(validator.parse(JSON.parse(base.text))).toEqual({ at: "09:30:00" });
});

describe("Valibot", () => {
  const formats = [v.email, v.url, v.uuid, v.ipv4, v.ipv6, v.isoDate, v.isoTimestamp, v.isoTimeSecond];
  const patterns = [v.base64, v.cuid2, v.ulid, v.nanoid, v.hexColor, v.slug, v.digits];
  checkFields(
    {
      ...Object.fromEntries(
        [...formats, ...patterns].map((check) => [check.name, v.pipe(v.string(), check())]),
      ),
      "email with bounds": v.pipe(v.string(), v.email(), v.minLength(3), v.maxLength(40)),
      steps: v.pipe(v.number(), v.integer(), v.multipleOf(5), v.minValue(7), v.maxValue(33)),
      tuple: v.strictTuple([v.string(), v.number()]),
      map: v.record(v.string(), v.picklist(["a", "b"])),
      tagged: v.variant("kind", [
        v.strictObject({ kind: v.literal("a") }),
        v.strictObject({ kind: v.literal("b") }),
      ]),
    },
    (field) => {
      const validator = v.strictObject({ field: v.optional(field) });
      return [toJsonSchema(validator), validator];
    },
    v.is,
  );
});

describe("pydantic", () => {
  needPython();
  test("one model", () => {
    const script = fileURLToPath(new URL("pydantic_model.py", import.meta.url));
    const run = (command, input) =>
      JSON.parse(execFileSync(python, [script, command], { input, encoding: "utf8" }));
    const samples = validSamples(run("schema"));
    expect(run("refused", JSON.stringify(samples.map(({ text }) => text)))).toEqual([]);
  });
});
