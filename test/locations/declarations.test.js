// Each source marks the line that is expected with the comment `here`.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { withLocations } from "../../src/locations/locate.ts";
import { scratch } from "../support/cli.js";

const tool = {
  name: "search",
  description: "Finds things",
  inputSchema: { type: "object", properties: { limit: {}, description: {}, filters: {} } },
};

function locate(cwd, entry, path) {
  const proofs = [{ tools: [], files: [join(cwd, entry)] }];
  const finding = { rule: "default-differs", tool: "search", path, samples: [] };
  return withLocations([finding], { tools: [tool], proofs, observations: [], cwd })[0].location;
}

function marked(files) {
  for (const [file, text] of Object.entries(files)) {
    const index = text.split(/\r?\n/).findIndex((line) => line.includes("// here"));
    if (index >= 0) return { file, line: index + 1 };
  }
}

function expectMarked(files, path = "/limit") {
  const location = locate(scratch(files), Object.keys(files)[0], path);
  expect(location && { file: location.file, line: location.line }).toEqual(marked(files));
}

describe("a field is found", () => {
  test.each([
    [
      "in a config",
      `s.registerTool("search", { inputSchema: z.object({\n limit: z.int(), // here\n }).strict() }, run);`,
    ],
    ["in a bare shape", `s.tool("search", "Finds things", {\n limit: z.int(), // here\n }, run);`],
    ["through a wrapper", `add("search", "Finds things", {\n limit: z.int(), // here\n }, run);`],
    [
      "in JSON Schema",
      `const tools = [{ name: "search", inputSchema: { type: "object", properties: {\n limit: {}, // here\n } } }];`,
    ],
    [
      "under the tool's name as a key",
      `const all = { search: tool({ parameters: z.object({\n limit: z.int(), // here\n }) }) };`,
    ],
    [
      "in a conditional spread",
      `s.tool("search", { ...(isSafe ? {} : {\n limit: z.int(), // here\n }) }, run);`,
    ],
    [
      "in a class",
      `class Search { name = "search"; description = "Finds things"; schema = {\n limit: z.int(), // here\n }; }`,
    ],
    [
      "where it is extended, and not in a default",
      `const base = z.object({ limit: z.any() });\nconst S = base.extend({\n limit: z.int(), // here\n }).default({ limit: 1 });\ns.addTool({ name: "search", description: "Finds things", parameters: S });`,
    ],
    [
      "in the nearest variable of its name",
      `const shape = { limit: 1 };\nfunction add() {\n const shape = { limit: z.int() }; // here\n s.tool("search", shape, run);\n}`,
    ],
    [
      "beside a log line, a prompt and an output of the same names",
      `log.info("search", { limit });\ns.registerPrompt("search", { argsSchema: { limit: z.string() } }, run);\ns.registerTool("search", { outputSchema: { limit: z.int() },\n inputSchema: { limit: z.int() } }, run); // here`,
    ],
    [
      "in a file with a BOM and CRLF",
      `\uFEFF#!/usr/bin/env node\r\ns.tool("search", {\r\n limit: z.int(), // here\r\n }, run);`,
    ],
  ])("%s", (_, source) => expectMarked({ "server.js": source }));

  test("that has the name of a setting", () =>
    expectMarked(
      {
        "a.js": `s.registerTool("search", { description: "Finds things",\n inputSchema: { description: z.string() } }); // here`,
      },
      "/description",
    ));

  test("in a list's items", () =>
    expectMarked(
      {
        "a.js": `s.tool("search", { filters: z.array(z.object({\n op: z.string(), // here\n })).optional() }, run);`,
      },
      "/filters/0/op",
    ));

  test("across TypeScript files", () =>
    expectMarked({
      "src/main.ts": `import "./tools";`,
      "src/tools/index.ts": `import * as schemas from "../schemas.js";\nimport { Names } from "../names.js";\nexport const tools: Tool[] = [{ name: Names.Search, inputSchema: toJson(schemas.Search) as Input }];`,
      "src/names.ts": `export enum Names { Search = "search" }`,
      "src/schemas.ts": `import { paging } from "./paging.js";\nconst S = z.object({ ...paging() });\nexport { S as Search };`,
      "src/paging.ts": `export function paging<T>(): Shape<T> {\n return { limit: z.int() }; // here\n}`,
    }));

  test("in what tsconfig.json says was compiled", () =>
    expectMarked({
      "dist/main.js": `s.tool("search", { limit: z.int() }, run);`,
      "src/main.ts": `\n\ns.tool("search", { limit: z.int() }, run as Run); // here`,
      "tsconfig.json": `{ /* built by tsc */ "compilerOptions": { "outDir": "dist", } }`,
    }));

  test("in the modules that a bundle with no source map names", () =>
    expectMarked({
      "dist/main.js": `// src/main.ts\ns.tool("search", { limit: z.int() }, run);`,
      "src/main.ts": `s.tool("search", { limit: z.int() }, run as Run); // here`,
      "package.json": "{}",
    }));

  test.each(["linked", "inline"])("through a minified bundle's %s source map", (sourcemap) => {
    const cwd = scratch({
      "src/main.ts": `import { shape } from "./shape";\ns.tool("search", shape, run);`,
      "src/shape.ts": "export const shape = {\n  limit: z.int(),\n};",
    });
    const outfile = join(cwd, "out/server.js");
    buildSync({ entryPoints: [join(cwd, "src/main.ts")], outfile, bundle: true, minify: true, sourcemap });
    const expected = { file: "src/shape.ts", line: 2, column: 3, text: "limit: z.int()," };
    expect(locate(cwd, "out/server.js", "/limit")).toEqual(expected);
  });
});

test("a field that is not written out is located at its tool", () =>
  expectMarked({ "a.js": `const limit = 1;\ns.tool("search", shapeFrom(api), run); // here` }));

describe("nothing is guessed", () => {
  test.each([
    ["from a name alone", { "a.js": `log.info("search", { limit });\nconst menu = { name: "search" };` }],
    [
      "between two declarations",
      { "a.js": `if (old) s.tool("search", { limit: a }, run);\nelse s.tool("search", { limit: b }, run);` },
    ],
    [
      "in a package",
      {
        "a.js": `import "./node_modules/p/i.js";`,
        "node_modules/p/i.js": `s.tool("search", { limit: a }, run);`,
      },
    ],
    ["in a file that doesn't parse", { "a.js": `s.tool("search", { limit: a }, run` }],
    ["from definitions in a circle", { "a.js": `const a = b, b = a; s.tool(a, { limit: "search" }, run);` }],
  ])("%s", (_, files) => expectMarked(files));
});

test.each([
  ["server.py", "first"],
  ["command", "#!/usr/bin/env python"],
  ["notes.txt", undefined],
  ["link.py", undefined],
])("a line that the server names in %s is quoted only from a program", (name, text) => {
  const cwd = scratch({ "server.py": "first", command: "#!/usr/bin/env python", "notes.txt": "private" });
  symlinkSync("notes.txt", join(cwd, "link.py"));
  const proofs = [{ tools: [{ name: "search", location: { file: join(cwd, name), line: 1, column: 1 } }] }];
  const finding = { rule: "default-differs", tool: "search", samples: [] };
  const [{ location }] = withLocations([finding], { tools: [tool], proofs, observations: [], cwd });
  expect(location?.text).toBe(text);
});
