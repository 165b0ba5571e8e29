import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { differences } from "../../src/json/changes.js";
import { didYouMean, nearestName } from "../../src/json/nearest.js";
import {
  isWithin,
  lastKey,
  parentPointer,
  splitPointer,
  toPointer,
  valueAt,
} from "../../src/json/pointer.js";
import { taggedText, untag } from "../../src/json/tagged.js";
import { compactText, memberText, parseExact, stringifyExact } from "../../src/json/text.js";
import { isTooDeep, sameValue } from "../../src/json/value.js";

const SEEDED = { seed: 1, numRuns: 300 };

const key = fc.oneof(
  fc.string({ maxLength: 3 }),
  fc.constantFrom("__proto__", "toString", "$argproof", "$$argproof", "~1", "a/b", "이름"),
);
const jsonWith = (...leaves) =>
  fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        fc.constantFrom(null, true, false, 1.5, 1e-7),
        fc.integer(),
        fc.string({ unit: "binary" }),
        ...leaves,
      ),
      fc.array(tie("json"), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie("json")), { maxLength: 3 }).map(Object.fromEntries),
    ),
  })).json;
const json = jsonWith();
const exactJson = jsonWith(fc.bigInt({ min: 2n ** 53n, max: 2n ** 80n }));

describe("text", () => {
  test("an integer past 2^53 keeps its digits, and nothing else changes", () => {
    const text =
      '[9007199254740993,-9007199254740993,9007199254740991,1e21,0.12345678901234567,"9007199254740993"]';
    expect(parseExact(text)).toEqual([
      9007199254740993n,
      -9007199254740993n,
      9007199254740991,
      1e21,
      0.12345678901234566,
      "9007199254740993",
    ]);
  });

  test("a member's text is as it was written", () => {
    expect(memberText('{"a": {"b": [ 10.0 ]}}', ["a", "b"])).toBe("[ 10.0 ]");
    expect(memberText('{"a": 1}', ["b"])).toBeUndefined();
  });

  test("any value survives writing and reading", () => {
    fc.assert(
      fc.property(exactJson, (value) => sameValue(parseExact(stringifyExact(value)), value)),
      SEEDED,
    );
  });

  test("compacting removes only the space between tokens", () => {
    expect(compactText('{ "a \\" b" :\r\n\t[ 1.0, "\\\\" , " " ] }')).toBe('{"a \\" b":[1.0,"\\\\"," "]}');
    fc.assert(
      fc.property(json, (value) => compactText(JSON.stringify(value, null, 2)) === JSON.stringify(value)),
      SEEDED,
    );
  });

  test("compacting bears a long string full of escapes", () => {
    const text = JSON.stringify("a \n".repeat(3_000_000));
    expect(compactText(` ${text}`) === text).toBe(true);
  });
});

describe("values", () => {
  test.each([
    [{ a: 1, b: 2 }, { b: 2, a: 1 }, true],
    [10, 10n, true],
    [9007199254740992, 9007199254740993n, false],
    [[], {}, false],
    [{ a: null }, {}, false],
    ["1", 1, false],
  ])("sameValue %#", (a, b, expected) => {
    expect([sameValue(a, b), sameValue(b, a)]).toEqual([expected, expected]);
  });

  test("200 levels are the most", () => {
    const nested = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
    expect([200, 201, 50_000].map((levels) => isTooDeep(nested(levels)))).toEqual([false, true, true]);
  });
});

describe("pointers", () => {
  test("any keys survive joining and splitting", () => {
    fc.assert(
      fc.property(fc.array(key, { minLength: 1 }), (keys) => {
        const pointer = toPointer(keys);
        expect(splitPointer(pointer)).toEqual(keys);
        expect([parentPointer(pointer), lastKey(pointer)]).toEqual([
          toPointer(keys.slice(0, -1)),
          keys.at(-1),
        ]);
      }),
      SEEDED,
    );
  });

  test("only own members are found", () => {
    const value = { "a/b": [{ "~": 1 }] };
    const pointers = ["/a~1b/0/~0", "/toString", "/a~1b/length", "/a~1b/1"];
    expect(pointers.map((pointer) => valueAt(value, pointer))).toEqual([1, undefined, undefined, undefined]);
  });

  test("a longer name is not below a shorter one", () => {
    expect(["/a", "/a/b", "/ab"].map((pointer) => isWithin(pointer, "/a"))).toEqual([true, true, false]);
  });
});

describe("differences", () => {
  test.each([
    [undefined, 20, "filled"],
    [1, undefined, "dropped"],
    ["10", 10, "converted"],
    ["false", true, "converted"],
    [null, "null", "converted"],
    [null, 0, "converted"],
    ["[1]", [1], "converted"],
    ["a", ["a"], "converted"],
    ["2030-01-15", { $argproof: "Date", value: "2030-01-15T00:00:00.000Z" }, "converted"],
    [9007199254740993n, 9007199254740992, "rounded"],
    [51, 50, "replaced"],
    ["many", 20, "replaced"],
    [" a ", "a", "replaced"],
  ])("%s to %s is %s", (before, after, kind) => {
    const holding = (a) => (a === undefined ? {} : { a });
    expect(differences(holding(before), holding(after))).toEqual([{ path: "/a", kind, before, after }]);
  });

  test("a key that the schema doesn't list is added", () => {
    expect(differences({}, { a: 1 }, () => false)).toEqual([{ path: "/a", kind: "added", after: 1 }]);
  });

  test("there are some just where the values differ, each at its place", () => {
    fc.assert(
      fc.property(exactJson, exactJson, (a, b) => {
        const found = differences(a, b);
        expect(found.length === 0).toBe(sameValue(a, b));
        for (const { path, before, after } of found)
          expect([valueAt(a, path), valueAt(b, path)]).toEqual([before, after]);
      }),
      SEEDED,
    );
  });
});

describe("tagged values", () => {
  test("what JSON can't hold is named", () => {
    const loop = [];
    loop.push(loop);
    expect(JSON.parse(taggedText([undefined, Number.NaN, 1n, new Date(0), new Set([1]), loop]))).toEqual([
      { $argproof: "undefined" },
      { $argproof: "number", value: "NaN" },
      { $argproof: "bigint", value: "1" },
      { $argproof: "Date", value: "1970-01-01T00:00:00.000Z" },
      { $argproof: "Set", value: [1] },
      [{ $argproof: "circular" }],
    ]);
  });

  test("a user's own keys come back as they were", () => {
    fc.assert(
      fc.property(exactJson, (value) => sameValue(untag(JSON.parse(taggedText(value))), value)),
      SEEDED,
    );
  });
});

test.each([
  ["dry_run", "dryRun"],
  ["limt", "limit"],
  ["QUERY", "query"],
  ["colour", undefined],
  ["x", undefined],
])("the nearest name to %s is %s", (name, nearest) => {
  const known = ["dryRun", "limit", "query", "q"];
  expect(nearestName(name, known)).toBe(nearest);
  expect(didYouMean(name, known)).toBe(nearest ? ` Did you mean "${nearest}"?` : "");
});
