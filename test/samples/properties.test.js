import Ajv from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { differences } from "../../src/json/changes.js";
import { generate, MEANT_VALID, object } from "./support.js";

const SEEDED = { seed: 2, numRuns: 150 };

const key = fc.constantFrom("a", "dryRun", "page_size", "a/b", "~", "이름", 'say "x"', "url");
const span = (low, high) =>
  fc.tuple(fc.integer({ min: low, max: high }), fc.nat(40)).map(([from, more]) => [from, from + more]);
const leaf = fc.oneof(
  fc.constantFrom(
    { type: "boolean" },
    { type: "string" },
    {},
    { type: ["number", "null"] },
    { enum: ["a", 1, null] },
  ),
  span(0, 40).map(([minLength, maxLength]) => ({ type: "string", minLength, maxLength })),
  span(-50, 50).map(([minimum, maximum]) => ({ type: "integer", minimum, maximum })),
  span(-50, 50).map(([from, to]) => ({
    type: "number",
    exclusiveMinimum: from / 8,
    exclusiveMaximum: (to + 1) / 8,
  })),
  span(-50, 50).map(([minimum, to]) => ({ type: "integer", minimum, maximum: to + 6, multipleOf: 6 })),
  fc
    .constantFrom("^\\d{4}$", "^[a-f]+(-[a-f]+)*$", "\\.txt$", "^(ab|c)\\1$", "^\\p{Lu}\\w?$")
    .map((pattern) => ({ type: "string", pattern })),
);
const objectOf = (schema) =>
  fc
    .uniqueArray(fc.tuple(key, schema, fc.boolean()), { selector: ([name]) => name, maxLength: 4 })
    .map((fields) => {
      const required = fields.filter(([, , isRequired]) => isRequired).map(([name]) => name);
      return object(Object.fromEntries(fields), required, { additionalProperties: false });
    });
const { schema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    leaf,
    objectOf(tie("schema")),
    fc
      .tuple(tie("schema"), fc.nat(2))
      .map(([items, minItems]) => ({ type: "array", items, minItems, maxItems: 3 })),
    fc
      .array(tie("schema"), { minLength: 1, maxLength: 2 })
      .map((prefixItems) => ({ type: "array", prefixItems })),
    fc.array(tie("schema"), { minLength: 1, maxLength: 2 }).map((anyOf) => ({ anyOf })),
    tie("schema").map((additionalProperties) => ({ type: "object", additionalProperties })),
  ),
}));
const tool = objectOf(schema);

test("samples are JSON, have unique ids and come out the same each time", () => {
  fc.assert(
    fc.property(tool, (input) => {
      const { samples, notices } = generate(input);
      expect(notices).toEqual([]);
      expect(new Set(samples.map(({ id }) => id)).size).toBe(samples.length);
      for (const { text = "{}" } of samples) JSON.parse(text);
      expect(generate(structuredClone(input)).samples).toEqual(samples);
    }),
    SEEDED,
  );
});

test("Ajv passes each sample that is meant to be valid, and agrees with the reference on the rest", () => {
  const ajv = new Ajv({ strict: false });
  fc.assert(
    fc.property(tool, (input) => {
      const validate = ajv.compile(input);
      const { samples, isValid } = generate(input);
      const wrong = samples.filter((sample) => {
        const verdict = validate(JSON.parse(sample.text ?? "{}"));
        return verdict !== isValid(sample) || (MEANT_VALID.test(sample.scenario) && !verdict);
      });
      expect(wrong).toEqual([]);
    }),
    SEEDED,
  );
});

test("a sample differs from the base in one member of the arguments", () => {
  fc.assert(
    fc.property(tool, (input) => {
      const [base, , ...others] = generate(input).samples;
      for (const { text, path, scenario } of others.filter(({ scenario }) => scenario !== "misspelled")) {
        const changed = differences(JSON.parse(base.text), JSON.parse(text)).map(
          (each) => each.path.split("/")[1],
        );
        expect(
          changed.filter((name) => name !== path.split("/")[1]),
          scenario,
        ).toEqual([]);
      }
    }),
    SEEDED,
  );
});
