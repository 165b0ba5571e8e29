// Random zod declarations, policies and arguments, held against Ajv, zod and the policy's own words.
import Ajv from "ajv/dist/2020.js";
import { defineInput } from "argproof";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";

const KEYS = ["a", "b", "c"];
const noise = fc.constantFrom(
  null,
  "",
  "x",
  "1",
  "9",
  "false",
  "[1]",
  "{}",
  0,
  2.5,
  99,
  true,
  [],
  {},
  { zz: 1 },
);
const mostly = (arbitrary) => fc.oneof({ arbitrary, weight: 9 }, noise);

/** Each gives a schema, a value that it takes, and an arbitrary of values near it. */
const leaf = fc.constantFrom(
  { schema: z.number().int().min(1).max(5), valid: 3, values: fc.constantFrom(1, 5, "2") },
  { schema: z.string().max(2), valid: "ok", values: fc.constantFrom("", "1", "😀") },
  { schema: z.string().regex(/^x+$/), valid: "x", values: fc.constant("xx") },
  { schema: z.boolean(), valid: true, values: fc.constantFrom(false, "true") },
  { schema: z.enum(["x", "y"]), valid: "y", values: fc.constant("x") },
  { schema: z.union([z.string(), z.number()]), valid: 1, values: fc.constantFrom("1", 1) },
  { schema: z.unknown(), valid: 1, values: noise },
);

const { object } = fc.letrec((tie) => {
  const field = fc.tuple(tie("type"), fc.integer({ min: 0, max: 3 })).map(([type, wrapping]) => ({
    ...type,
    schema: [type.schema, type.schema.optional(), type.schema.nullable(), type.schema.default(type.valid)][
      wrapping
    ],
    isRequired: wrapping % 2 === 0,
  }));
  const pick = (fields, part) => Object.fromEntries(fields.map((each, index) => [KEYS[index], part(each)]));
  const objectOf = (fields, make, tag = {}) => ({
    schema: make({ ...pick(fields, ({ schema }) => schema), ...(tag.op && { op: z.literal(tag.op) }) }),
    valid: { ...pick(fields, ({ valid }) => valid), ...tag },
    values: fc
      .tuple(
        fc.record(
          pick(fields, ({ values }) => mostly(values)),
          { requiredKeys: KEYS.filter((_, index) => fields[index]?.isRequired), noNullPrototype: true },
        ),
        fc.constantFrom({}, {}, {}, {}, { zz: 1 }),
      )
      .map(([value, extra]) => ({ ...value, ...extra, ...tag })),
  });
  const fields = fc.array(field, { maxLength: 3 });
  return {
    object: fc
      .tuple(fields, fc.constantFrom(z.object, z.strictObject, z.looseObject))
      .map(([each, make]) => objectOf(each, make)),
    type: fc.oneof(
      { maxDepth: 2 },
      { arbitrary: leaf, weight: 4 },
      tie("object"),
      tie("type").map(({ schema, valid, values }) => ({
        schema: z.array(schema),
        valid: [valid],
        values: fc.array(mostly(values), { maxLength: 2 }),
      })),
      tie("type").map(({ schema, valid, values }) => ({
        schema: z.record(z.string(), schema),
        valid: { k: valid },
        values: mostly(values).map((k) => ({ k })),
      })),
      fc.tuple(fields, fields).map((both) => {
        const [x, y] = both.map((each, index) => objectOf(each, z.object, { op: "xy"[index] }));
        return {
          schema: z.discriminatedUnion("op", [x.schema, y.schema]),
          valid: x.valid,
          values: fc.oneof(x.values, y.values),
        };
      }),
    ),
  };
});

const policies = fc.record({
  onMissing: fc.constantFrom("default", "keep"),
  onNull: fc.constantFrom("keep", "missing"),
  onEmptyString: fc.constantFrom("keep", "missing"),
  onQuoted: fc.constantFrom("keep", "convert"),
  onUnknownKey: fc.constantFrom("reject", "drop"),
});

function frozen(value) {
  if (typeof value === "object" && value !== null) for (const member of Object.values(value)) frozen(member);
  return Object.freeze(value);
}

function forEachCall(assert) {
  const ajv = new Ajv({ strict: false });
  let handled = 0;
  const scenes = object.chain(({ schema, values }) =>
    fc.tuple(fc.constant(schema), policies, fc.array(values, { minLength: 15, maxLength: 15 })),
  );
  const property = fc.property(scenes, ([schema, policy, calls]) => {
    const input = defineInput(schema, policy);
    const isListedValid = ajv.compile(input.jsonSchema);
    // A refinement takes away the shortcut round zod.
    const throughZod = defineInput(
      schema.refine(() => true),
      policy,
    );
    for (const args of calls.map(frozen)) {
      const result = input.check(args);
      if (result.ok) handled++;
      assert({ schema, policy, args, result, isListedValid, throughZod });
    }
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 3), numRuns: 100 });
  expect(handled).toBeGreaterThan(400);
}

test("whatever passes is valid under the listed schema and under zod, with or without the shortcut", () => {
  forEachCall(({ schema, args, result, isListedValid, throughZod }) => {
    const slow = throughZod.check(args);
    expect([slow.ok, slow.value]).toEqual([result.ok, result.value]);
    if (result.ok)
      expect([isListedValid(result.value), schema.safeParse(result.value).success]).toEqual([true, true]);
    else expect(result.issues).not.toEqual([]);
  });
});

/** Each change, with what the policy must say for it and what it must have done. */
const ALLOWED = {
  onMissing: ({ before, after }, choice) =>
    choice === "default" && before === undefined && after !== undefined,
  onNull: ({ before }, choice) => choice === "missing" && before === null,
  onEmptyString: ({ before }, choice) => choice === "missing" && before === "",
  onQuoted: ({ before, after }, choice) =>
    choice === "convert" && JSON.stringify(JSON.parse(before)) === JSON.stringify(after),
  onUnknownKey: ({ path, after }, choice) => choice === "drop" && after === undefined && path.endsWith("/zz"),
};

function applied(args, changes) {
  const value = structuredClone(args);
  for (const { path, after } of changes) {
    const keys = path.split("/").slice(1);
    const holder = keys.slice(0, -1).reduce((each, key) => each[key], value);
    if (after === undefined) delete holder[keys.at(-1)];
    else holder[keys.at(-1)] = structuredClone(after);
  }
  return value;
}

test("a value changes only as the policy says, and a valid one is never turned away or converted", () => {
  forEachCall(({ policy, args, result, isListedValid }) => {
    const isValid = isListedValid(args);
    const mayOmit = policy.onEmptyString === "missing" && JSON.stringify(args).includes('""');
    if (isValid && !mayOmit) expect(result.issues).toBeUndefined();
    if (!result.ok) return;
    expect(result.value).toEqual(applied(args, result.changes));
    for (const change of result.changes) {
      expect(ALLOWED[change.cause](change, policy[change.cause]), JSON.stringify(change)).toBe(true);
      if (isValid) expect(["onMissing", "onEmptyString", "onUnknownKey"]).toContain(change.cause);
    }
  });
});
