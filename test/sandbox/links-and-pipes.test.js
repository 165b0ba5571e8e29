import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { linksAndPipesIn } from "../../src/sandbox/links-and-pipes.ts";
import { scratch } from "../support/cli.js";

const MADE_BY_PACKAGE_MANAGERS = [
  ".mcp/node_modules/linked",
  ".tox/py312/bin/python",
  ".venv/bin/python3.12",
  "node_modules/.pnpm/parent@1.0.0/node_modules/linked",
  "node_modules/@scope/linked",
  "node_modules/linked",
  "node_modules/parent/node_modules/linked",
  "packages/a/node_modules/linked",
  "packages/b/node_modules",
  "venv/bin/python",
];
const OTHERS = ["keys", "node_modules/.bin/tool", "node_modules/installed/link", "venv/bin/tool"];

test("the links that a package manager made are found, and no others", () => {
  const project = realpathSync(scratch());
  for (const link of [...MADE_BY_PACKAGE_MANAGERS, ...OTHERS]) {
    mkdirSync(dirname(join(project, link)), { recursive: true });
    symlinkSync(project, join(project, link));
  }
  const found = linksAndPipesIn(project, new Set()).map(({ path }) => relative(project, path));
  expect(found.sort()).toEqual(MADE_BY_PACKAGE_MANAGERS);
});
