import { expect, test } from "vitest";
import { findingMatcher, parseFindingPattern } from "../../src/run/finding-pattern.ts";

const finding = {
  rule: "key-dropped",
  tool: "delete_file",
  path: "/options/dryRun",
  key: "/options/dry_run",
};

test.each([
  ["key-dropped", true],
  ["key-*", true],
  ["key", false],
  ["*:delete_*", true],
  ["*:delete", false],
  ["key-dropped:*/options/dryRun", true],
  ["key-dropped:delete_file/options/*", true],
  ["key-dropped:delete_file/options/dry_run", true],
  ["key-dropped:delete_file/options", false],
  ["key-dropped:delete_file/", false],
])("%s matches: %s", (text, matches) => {
  expect(findingMatcher(parseFindingPattern(text))(finding)).toBe(matches);
});

test("a lone slash is the arguments as a whole", () => {
  expect(parseFindingPattern("key-dropped:a/")).toEqual({ rule: "key-dropped", tool: "a", path: "" });
});
