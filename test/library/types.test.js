import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root, scratch } from "../support/cli.js";

const read = (path) => readFileSync(join(root, path), "utf8");

/** What tsc says of `files`, in a copy of the built package, which they import by its name. */
function typeErrors(files, { withPackages, ...options }) {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", noEmit: true, ...options };
  const folder = scratch({
    ...files,
    "package.json": read("package.json"),
    "tsconfig.json": JSON.stringify({ compilerOptions, files: Object.keys(files) }),
  });
  cpSync(join(root, "dist/types"), join(folder, "dist/types"), { recursive: true });
  if (withPackages) symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc], { cwd: folder, encoding: "utf8" });
  return status === 0 ? "" : `exit ${status}\n${stdout}${stderr}`;
}

test("the type tests, the snippets of the docs and the library's example compile", () => {
  const snippets = [
    ...(read("docs/library.md") + read("docs/guard.md")).matchAll(/^```ts\r?\n(.*?)^```/gms),
  ].map(([, code]) => code);
  expect(snippets.length).toBeGreaterThan(5);
  const files = {
    ...Object.fromEntries(snippets.map((code, index) => [`snippet-${index + 1}.ts`, code])),
    "types.check.ts": read("test/library/types.check.ts"),
    "library.js": read("examples/library.js"),
    "schemas.js": read("examples/schemas.js"),
  };
  expect(typeErrors(files, { withPackages: true, checkJs: true, skipLibCheck: true, types: ["node"] })).toBe(
    "",
  );
});

test("the types need no other package", () => {
  const use = `
    import { defineInput } from "argproof";
    const result = defineInput({ type: "object", properties: { n: { type: "number", default: 1 } } }).check({});
    export const n: number = result.ok ? result.value.n : 0;`;
  expect(typeErrors({ "use.ts": use }, { exactOptionalPropertyTypes: true, types: [] })).toBe("");
});
