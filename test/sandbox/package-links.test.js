import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { packageLinksIn } from "../../src/sandbox/package-links.ts";
import { scratch } from "../support/cli.js";

const MADE_BY_PACKAGE_MANAGERS = [
  ".venv/bin/python3.12",
  "node_modules/@scope/linked",
  "node_modules/linked",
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
  const found = packageLinksIn(project, new Set()).map((link) => relative(project, link));
  expect(found.sort()).toEqual(MADE_BY_PACKAGE_MANAGERS);
});
