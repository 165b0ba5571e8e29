import fc from "fast-check";
import { expect, test } from "vitest";
import { lineSplitter } from "../../src/mcp/lines.js";

test("lines come out the same however the text is chunked, and only long ones are dropped", () => {
  const line = fc.string({ unit: fc.constantFrom("a", "\r", "한", "{", " "), maxLength: 14, size: "max" });
  fc.assert(
    fc.property(fc.array(line), line, fc.array(fc.nat(60)), (lines, unfinished, cuts) => {
      const text = lines.map((each) => `${each}\n`).join("") + unfinished;
      const got = [];
      let overflows = 0;
      const split = lineSplitter(
        (each) => got.push(each),
        () => overflows++,
        10,
      );
      const edges = [0, ...cuts.toSorted((a, b) => a - b), Number.POSITIVE_INFINITY];
      for (let index = 1; index < edges.length; index++) split(text.slice(edges[index - 1], edges[index]));

      expect(got).toEqual(lines.filter((each) => each.length <= 10));
      expect(overflows).toBe([...lines, unfinished].filter((each) => each.length > 10).length);
    }),
    { seed: 1, numRuns: 500 },
  );
});
