import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { argproof, argproofJson, root, scratch } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

const KEY = "sk-live-4f9Qz81LmX27bTw0Ya63";
const IMPORTS = `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
const server = new McpServer({ name: "s", version: "1" });`;
const CONNECT = "await server.connect(new StdioServerTransport());";

function project(files) {
  const folder = scratch({ "package.json": '{ "type": "module" }', ...files });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  return folder;
}

describe("a finding of a dry run", () => {
  const cwd = project({
    "a,b.js": `${IMPORTS}
server.registerTool("purge", { description: "Purges", inputSchema: z.strictObject({
  force: z.coerce.boolean().describe("Also what is in use"), // Authorization: Bearer ${KEY}
}) }, () => ({ content: [] }));
${CONNECT}`,
  });
  let result;
  beforeAll(async () => {
    const flags = ["--dry-run", "--out", "run.json", "--out", "run.sarif"];
    const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd };
    result = await argproof(["audit", ...flags, "--", "node", "a,b.js"], { cwd, env });
  });
  const read = (name) => readFileSync(join(cwd, name), "utf8");

  test("has its field's line, masked", () => {
    const { location } = JSON.parse(read("run.json")).findings.find(({ rule }) => rule === "meaning-changed");
    expect(location).toMatchObject({ file: "a,b.js", line: 6, column: 3 });
    expect(location.text).toMatch(/^force: z\.coerce\.boolean\(\)/);
    expect(read("run.json") + read("run.sarif") + result.stdout + result.stderr).not.toContain(KEY);
  });

  test("shows it in the terminal", () => expect(result.stdout).toMatch(/a,b\.js:6 +force: z\.coerce/));

  test("is placed there in SARIF", () => {
    expect(JSON.parse(read("run.sarif")).runs[0].results[0].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: "a%2Cb.js" },
      region: { startLine: 6, startColumn: 3 },
    });
  });

  test("is an annotation under GitHub Actions", () => {
    expect(result.stderr).toMatch(
      /^::error file=a%2Cb\.js,line=6,col=3,title=argproof meaning-changed::purge: .+%0AFix: /m,
    );
    expect(result.stderr.split("\n").filter((line) => line && !line.startsWith("::"))).toEqual([]);
  });
});

describe("a finding of a use", () => {
  const cwd = project({
    "api.ts": `export function api(method: string, path: string) {
  return fetch("https://api.example.com" + path, { method });
}`,
    "server.ts": `${IMPORTS}
import { api } from "./api.js";
interface Args { id: string }
server.registerTool("remove", { description: "Removes", inputSchema: z.strictObject({
  id: z.string().describe("Which"),
  soft: z.boolean().describe("Unused"),
}) }, async ({ id }: Args) => {
  await api("DELETE", "/things/" + id);
  return { content: [] };
});
${CONNECT}`,
  });
  beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

  async function expectLines(command) {
    const { run } = await argproofJson(["audit", "--", ...command], { cwd });
    const at = (rule) => run.findings.find((each) => each.rule === rule).location;
    expect(at("value-unescaped")).toMatchObject({ file: "server.ts", line: 11 });
    expect(at("field-ignored")).toMatchObject({ file: "server.ts", line: 9 });
  }

  test("is at the line that acts, under tsx", () => expectLines(["node", "--import", "tsx", "server.ts"]));

  test("is there through a source map", () => {
    const options = { bundle: true, minify: true, sourcemap: true, format: "esm", packages: "external" };
    buildSync({ entryPoints: [join(cwd, "server.ts")], outfile: join(cwd, "out/server.js"), ...options });
    return expectLines(["node", "out/server.js"]);
  });
});

test("a server that can't list its tools is told which field is at fault", async () => {
  const cwd = project({
    "server.js": `${IMPORTS}
server.registerTool("fine", { inputSchema: { name: z.string() } }, () => {});
server.registerTool("report", { inputSchema: { range: z.object({ since: z.coerce.date().optional() }) } }, () => {});
${CONNECT}`,
  });
  const { code, stderr } = await argproof(["lint", "--", "node", "server.js"], { cwd });
  expect(stderr).toContain('The field /range/since of the tool "report" has no JSON Schema form.');
  expect(code).toBe(2);
});
