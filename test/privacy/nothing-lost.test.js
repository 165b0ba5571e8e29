import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applyContract } from "../../src/acceptance/apply-contract.js";
import { readBaseline } from "../../src/contract/baseline-file.js";
import { portableValues } from "../../src/contract/portable.js";
import { readContract } from "../../src/contract/read.js";
import { withLock } from "../../src/files/lock.js";
import { argproof, scratch, server } from "../support/cli.js";

const EMPTY_BASELINE = '{ "formatVersion": 1, "layers": [], "tools": {} }';

test.for([undefined, EMPTY_BASELINE])(
  "two updates of one baseline that overlap are both kept (%#)",
  (old) => {
    const cwd = scratch({ "argproof.yaml": "version: 1\n", ...(old && { "argproof.baseline.json": old }) });
    // Each run reads the baseline when it begins, before the other has written it.
    const contracts = ["a", "b"].map((name) => [name, readContract(join(cwd, "argproof.yaml"))]);
    for (const [, contract] of contracts) contract.baseline();
    for (const [name, contract] of contracts) {
      const traces = [
        { sample: `${name}:base`, tool: name, via: "direct", outcome: "rejected", steps: [], changes: [] },
      ];
      const run = {
        kind: "audit",
        source: {},
        layers: [],
        tools: [{ name, inputSchema: {} }],
        traces,
        findings: [],
      };
      applyContract(run, contract, { updateBaseline: true, partial: true, mask: (each) => each });
    }
    expect(Object.keys(readBaseline(join(cwd, "argproof.baseline.json")).tools)).toEqual(["a", "b"]);
  },
);

test("an update is refused while another has the file, and not after that one has failed", () => {
  const file = join(scratch(), "file");
  expect(() => withLock(file, () => withLock(file, () => "second", 2))).toThrow(
    "Another argproof is updating",
  );
  expect(withLock(file, () => "third", 1)).toBe("third");
});

test.for([
  ["argproof.baseline.json", []],
  ["contract.json", []],
  ["settings.json", ["--settings=settings.json"]],
  ["link.json", []],
])("--out %s is refused", async ([out, args]) => {
  const files = {
    "contract.json": '{"version":1}',
    "argproof.baseline.json": EMPTY_BASELINE,
    "settings.json": "{}",
  };
  const cwd = scratch(files);
  symlinkSync("argproof.baseline.json", join(cwd, "link.json"));
  const flags = ["--contract", "contract.json", "--plan", "--out", out];
  const { code, stderr } = await argproof(["audit", ...flags, "--", ...server("privacy/leaky.js", ...args)], {
    cwd,
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining("Give the report another name.")]);
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
});

test.for([
  ["audit --samples a --samples b", "--samples takes one value"],
  ["lint --format json --format=html", "--format takes one value"],
  ["report a --evidence b --evidence c", "--evidence takes one value"],
  ["lint --url http://127.0.0.1:1 --header X-A:1 --header x-a:2", "--header gives x-a twice"],
  [
    "lint --tools none.json --tool a --tool b --verbose --verbose --lang ko --lang ko",
    "Can't read none.json",
  ],
])("no value of a repeated option is dropped: %s", async ([line, message]) => {
  const { code, stderr } = await argproof(line.split(" "), { cwd: scratch() });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.for([
  "x\nPassed  no findings\n::error::boom",
  "::error::boom",
  `${"a ".repeat(200)}##[error]x${" ::warning::x".repeat(20)}`,
])("a name stays text in a CI log (%#)", async (name) => {
  const cwd = scratch();
  const properties = { [name]: { type: "string", default: 1 } };
  writeFileSync(
    join(cwd, "tools.json"),
    JSON.stringify([{ name, inputSchema: { type: "object", properties, required: [name] } }]),
  );
  const { stdout } = await argproof(["lint", "--tools", "tools.json", "--verbose"], { cwd });
  expect(stdout).toContain("default-invalid");
  expect(stdout).not.toMatch(/^\s*(::|Passed)|##\[/m);
});

test.for([
  [
    "C:\\work\\shop\\data\\my files\\a.json",
    "/work/shop/data/my files/a.json",
    "(folder)/data/my files/a.json",
  ],
  [
    "Saved in C:/Users/ann\\.cache by default",
    "Saved in /home/ann/.cache by default",
    "Saved in (home)/.cache by default",
  ],
  ["logs\\today.txt", "logs/today.txt", "logs/today.txt"],
  ["^\\d+\\.\\d$", "^\\d+\\.\\d$", "^\\d+\\.\\d$"],
])("a baseline writes %j from Windows as it writes %j", ([windows, posix, written]) => {
  expect(portableValues("C:\\work\\shop", "C:\\Users\\ann")({ a: [windows] })).toEqual({ a: [written] });
  expect(portableValues("/work/shop", "/home/ann")({ a: [posix] })).toEqual({ a: [written] });
});
