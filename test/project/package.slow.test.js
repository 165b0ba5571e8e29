import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { root, scratch } from "../support/cli.js";

let cwd;
const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

beforeAll(() => {
  // Packing a copy that has no scripts leaves dist/ alone for the tests that run beside this one.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const copy = scratch({ "package.json": JSON.stringify(manifest) });
  for (const entry of manifest.files) cpSync(join(root, entry), join(copy, entry), { recursive: true });
  cwd = scratch({
    "package.json": '{"type":"module"}',
    "limit.json": '{"type":"object","properties":{"limit":{"type":"integer","default":20}}}',
  });
  run("npm", "install", `./${run("npm", "pack", "--silent", copy).trim()}`);
});

test("installed from its tarball, in a folder with a space in its name, the demo runs", () => {
  expect(cwd).toContain(" ");
  expect(run("npx", "--no", "argproof", "demo")).toContain(": purge, limit, create_event, delete_files");
});

test("it brings Ajv", () => {
  const { traces } = JSON.parse(
    run(
      "npx",
      "--no",
      "argproof",
      "compare",
      "--tools",
      "limit.json",
      "--through",
      "ajv:defaults",
      "--format",
      "json",
    ),
  );
  expect(traces[0]).toMatchObject({ made: "{}", received: '{"limit":20}' });
});

test("both entry points load with no peer installed", () => {
  const script = `
    import { defineInput } from "argproof";
    import { lint } from "argproof/audit";
    const { tools } = await lint({ tools: "limit.json" });
    console.log(JSON.stringify(defineInput(tools[0].inputSchema).check({}).value));`;
  expect(run("node", "--input-type=module", "-e", script)).toBe('{"limit":20}\n');
});
