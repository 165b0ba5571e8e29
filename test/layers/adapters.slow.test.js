import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { argproof, argproofJson, root } from "../support/cli.js";
import { compare, FROM_FILES, project, samplesOf, truth } from "./support.js";

const moody = join(root, "test/servers/layers/moody-adapter.js");
const anything = { type: "object" };
const moods = (tool, ...names) =>
  names.map((mood, n) => ({ id: `${tool}${n}`, tool, text: JSON.stringify({ mood, n }) }));

test("a crash, a hang or a throw is that cell's outcome, and the rest go on", async () => {
  const samples = moods("t", "exit", "calm", "reject", "hang", "chatter", "spin", "throw", "calm");
  const { run, code } = await compare(project({ t: anything }, samples), moody, "--timeout", "3");
  expect(run.traces.map(({ outcome, detail }) => [outcome, detail])).toEqual([
    ["crashed", "The host exited with code 7."],
    ["handled", undefined],
    ["crashed", expect.stringContaining("nobody caught this")],
    ["timeout", "The host did not answer within 3 s."],
    ["handled", undefined],
    ["timeout", "The host did not answer within 3 s."],
    ["error", "The host threw: not today"],
    ["handled", undefined],
  ]);
  expect(run.findings.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(run.tools[0].inconclusive).toBe(true);
  expect(code).toBe(3);
});

test("a host that keeps crashing is not started for every sample", async () => {
  const samples = [...moods("a", "exit", "exit", "exit", "calm"), ...moods("b", "calm")];
  const { run } = await compare(project({ a: anything, b: anything }, samples), moody);
  expect(run.traces.map(({ outcome }) => outcome)).toEqual([
    "crashed",
    "crashed",
    "crashed",
    "skipped",
    "handled",
  ]);
});

test("a host is one process, with none of the user's secrets, and leaves nothing behind", async () => {
  const cwd = project({ a: anything, b: anything }, [...moods("a", "tell", "tell"), ...moods("b", "tell")]);
  const env = { OPENAI_API_KEY: "sk-must-stay-here", HTTPS_PROXY: "must-stay-here" };
  const { run } = await argproofJson(["compare", ...FROM_FILES, "--through", moody], { cwd, env });
  const seen = run.traces.map(({ sent }) => JSON.parse(sent));
  expect(new Set(seen.map(({ pid }) => pid)).size).toBe(1);
  expect(Object.keys(seen[0].env).filter((name) => name in env)).toEqual([]);
  expect(seen[0].env.DO_NOT_TRACK).toBe("1");
  expect(seen[0].home).not.toBe(homedir());
  expect([seen[0].home, seen[0].cwd].filter(existsSync)).toEqual([]);
  expect(() => process.kill(seen[0].pid, 0)).toThrow("ESRCH");
  expect(run.layers[0]).toMatchObject({ id: moody, options: { moody: true }, protocol: "2025-11-25" });
});

test("the adapter in the manual works as it is printed", async () => {
  const [, source] = /```js\n(.*?)```/s.exec(readFileSync(join(root, "docs/layers.md"), "utf8"));
  const samples = samplesOf("search", '{"limit":10.0}', '{"limit":null}', '{"limit":');
  const cwd = project({ search: truth.tools.limit_optional }, samples, { "my-host.mjs": source });
  symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
  const { run } = await compare(cwd, "./my-host.mjs");
  expect(run.traces.map(({ outcome, sent }) => sent ?? outcome)).toEqual([
    '{"limit":10}',
    '{"limit":null}',
    "error",
  ]);
  expect(run.layers[0].shownSchemas).toEqual({ search: truth.tools.limit_optional });
});

test.each([
  ["export const open = () => {};", "its default export has no open() method"],
  ["export default {", "Unexpected end of input"],
  ['import "absent-package";', "Cannot find package 'absent-package'"],
  ["export default { packages: 'ai', open() {} };", '"packages" is not a list of names'],
])("the adapter `%s` is refused with its cause", async (source, cause) => {
  const cwd = project({ t: anything }, moods("t", "calm"), { "host.mjs": source });
  const { code, stderr } = await argproof(["compare", ...FROM_FILES, "--through", "host.mjs"], { cwd });
  expect(stderr).toContain(cause);
  expect(code).toBe(2);
});

test("a host that can't start fails its own column only", async () => {
  const cwd = project({ t: anything }, moods("t", "calm", "calm"), { "host.mjs": "process.exit(3);" });
  const { run, code } = await compare(cwd, "./host.mjs,ajv");
  expect(run.traces.map(({ outcome }) => outcome)).toEqual(["crashed", "crashed", "handled", "handled"]);
  expect(code).toBe(3);
});

test("a schema that ends the host, or that it refuses, spoils only its own tool", async () => {
  const tools = { a: { ...anything, title: "exit" }, b: { ...anything, title: "throw" }, c: anything };
  const { run } = await compare(
    project(
      tools,
      ["a", "b", "c"].flatMap((tool) => moods(tool, "calm")),
    ),
    moody,
  );
  expect(run.traces.map(({ outcome }) => outcome)).toEqual(["crashed", "error", "handled"]);
  expect(run.tools.map(({ inconclusive }) => inconclusive)).toEqual([true, true, undefined]);
});

test("a bad adapter stops the run without waiting for another host", async () => {
  const cwd = project({ t: anything }, moods("t", "hang"), { "host.mjs": "" });
  const through = `./host.mjs,${moody}`;
  const { code } = await argproof(["compare", ...FROM_FILES, "--through", through, "--timeout", "3600"], {
    cwd,
  });
  expect(code).toBe(2);
});
