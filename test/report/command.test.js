import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { argproof, cliPath, scratch } from "../support/cli.js";
import { need } from "../support/needs.js";
import { finding, fullRun, run, tool, trace } from "./runs.js";

const saved = (given, others) => scratch({ "run.json": JSON.stringify(given), ...others });
const read = (folder, name) => readFileSync(join(folder, name), "utf8");

test("--out picks each format by its extension", async () => {
  const cwd = saved(fullRun());
  const starts = {
    "a.json": '{\n  "formatVersion": 1',
    "new/a.HTML": "<!doctype html>",
    "a.md": "## argproof",
    "a.xml": "<?xml",
    "a.sarif": '{\n  "$schema"',
    "a.sarif.json": '{\n  "$schema"',
    "a.txt": "error made-up",
  };
  const { code } = await argproof(
    ["report", "run.json", ...Object.keys(starts).flatMap((name) => ["--out", name])],
    { cwd },
  );
  expect(code).toBe(1);
  for (const [name, start] of Object.entries(starts))
    expect(read(cwd, name).slice(0, start.length)).toBe(start);
});

test.each([
  [run({ findings: [finding()] }), [], 0],
  [run({ findings: [finding()] }), ["--fail-on", "warning"], 1],
  [run({ tools: [tool("a", { mode: "skipped" })] }), [], 3],
])("exit code %#", async (given, flags, expected) => {
  expect((await argproof(["report", "run.json", ...flags], { cwd: saved(given) })).code).toBe(expected);
});

test.each([
  ["a.pdf", "the extension picks the format"],
  ["./run.json", "this command reads that file"],
])("--out %s is refused before any work", async (name, message) => {
  const cwd = saved(fullRun());
  const result = await argproof(["report", "run.json", "--out", "first.md", "--out", name], { cwd });
  expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd)).toEqual(["run.json"]);
});

test("a file that can't be written loses neither the others nor the report", async () => {
  const cwd = saved(fullRun(), { plain: "" });
  const { code, stdout, stderr } = await argproof(
    ["report", "run.json", "--out", "plain/a.md", "--out", "b.md"],
    { cwd },
  );
  expect(code).toBe(2);
  expect(stderr).toMatch(/^argproof: .*plain\/a\.md.*\n$/);
  expect(stdout).toContain("Failed");
  expect(read(cwd, "b.md")).toContain("Failed");
});

test("a reader that leaves early gets no stack trace, and the exit code stays", async () => {
  const cwd = saved({
    ...fullRun(),
    traces: Array.from({ length: 20_000 }, (_, index) => trace(`search/${index}`)),
  });
  const child = spawn(
    process.execPath,
    [cliPath, "report", "run.json", "--format", "json", "--out", "a.md"],
    { cwd },
  );
  child.stdout.once("data", () => child.stdout.destroy());
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  expect(read(cwd, "a.md")).toContain("Failed");
});

test("a full disk under stdout gets one line", (context) => {
  need(context, existsSync("/dev/full"), "needs /dev/full");
  const options = {
    cwd: saved(fullRun()),
    stdio: ["ignore", openSync("/dev/full", "w"), "pipe"],
    encoding: "utf8",
  };
  const { status, stderr } = spawnSync(process.execPath, [cliPath, "report", "run.json"], options);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^argproof: Can't write the report to stdout: ENOSPC.*\n$/);
});

const whole = JSON.stringify(fullRun(), undefined, 1);

test.each([
  ["", "run.json is empty"],
  ['{"tools": []}', "it has no formatVersion"],
  ['{"formatVersion": 2}', "this is format version 2, and this argproof reads version 1"],
  ['{\n"formatVersion": 1,\n"kind"', "run.json:3:7: not valid JSON"],
  [whole.replace('"outcome": "handled"', '"outcome": "fine"'), "/traces/0/outcome"],
  [whole.replace('"received": "{', '"received": "{{'), "/traces/0/received must be JSON text"],
  [`{"formatVersion":1,"tools":${"[".repeat(5000)}${"]".repeat(5000)}}`, "nested too deeply"],
])("a broken run is refused: %#", async (content, message) => {
  const result = await argproof(["report", "run.json"], { cwd: scratch({ "run.json": content }) });
  expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("a BOM, CRLF and a large integer in a schema change nothing", async () => {
  const content = `\ufeff${whole.replace('"type": "object"', '"maximum": 9223372036854775807').replaceAll("\n", "\r\n")}`;
  const { stdout } = await argproof(["report", "run.json", "--format", "json"], {
    cwd: scratch({ "run.json": content }),
  });
  expect(stdout).toContain('"inputSchema":{"maximum":9223372036854775807}');
  expect(JSON.parse(stdout).traces).toEqual(fullRun().traces);
});
