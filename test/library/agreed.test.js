import { expect, test } from "vitest";
import { Corrector } from "../../src/policy/correct.ts";
import { agreedBy } from "../../src/rules/agreed.ts";
import { Reference } from "../../src/schema/reference.ts";

const reference = new Reference({
  type: "object",
  properties: {
    limit: { type: "integer", default: 20 },
    note: { type: ["string", "null"] },
    id: { type: "string", default: "3f2a" },
    tags: { type: "array", items: { type: "string" } },
  },
});
const tolerant = { onMissing: "default", onNull: "missing", onQuoted: "convert", onUnknownKey: "drop" };

test.each([
  [tolerant, { limit: null }, "/limit", "20", true],
  [tolerant, { limit: null }, "/limit", undefined, true],
  [tolerant, { limit: null }, "/limit", "0", false],
  [tolerant, { limit: "10" }, "/limit", "10", true],
  [tolerant, { limit: "ten" }, "/limit", "20", false],
  [tolerant, { limit: "" }, "/limit", "20", false],
  [tolerant, { note: null }, "/note", undefined, false],
  [tolerant, { other: 1 }, "/other", undefined, true],
  [tolerant, { id: null }, "/id", '"9b1c"', true],
  [tolerant, { id: "3f2a" }, "/id", '"9b1c"', false],
  [{}, { limit: "10" }, "/limit", "10", false],
  [{}, {}, "/limit", "20", false],
  [{ fields: { "/limit": { onQuoted: "convert" } } }, { limit: "10" }, "/limit", "10", true],
])("under %j, changing %j at %s to %s is agreed: %s", (policy, before, path, after, isAgreed) => {
  expect(agreedBy(policy, reference, ["/properties/id/default"])(before, { path, after })).toBe(isAgreed);
});

test.each([
  [{}, "/limit", "onMissing"],
  [{}, "/note", undefined],
  [{ limit: null }, "/limit", "onNull"],
  [{ note: null }, "/note", undefined],
  [{ note: "" }, "/note", "onEmptyString"],
  [{ tags: [""] }, "/tags/0", undefined],
  [{ limit: "10" }, "/limit", "onQuoted"],
  [{ limit: "ten" }, "/limit", undefined],
  [{ limt: 1 }, "/limt", "onUnknownKey"],
])("in %j, %s is governed by %s", (value, path, key) => {
  expect(new Corrector({}, reference.shapes).governingKey(value, path)).toBe(key);
});
