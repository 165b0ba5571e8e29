import { spawnSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

export const node26 = process.env.ARGPROOF_TEST_NODE26 ?? process.execPath;

const major = Number.parseInt(spawnSync(node26, ["-p", "process.versions.node"]).stdout, 10);

export const needNode26 = (context) => need(context, major >= 26, "needs Node 26: set ARGPROOF_TEST_NODE26");

/** A PATH with that Node, npm and the usual tools, and no bubblewrap. */
export function withoutBubblewrap() {
  const PATH = scratch();
  chmodSync(PATH, 0o755);
  symlinkSync(node26, join(PATH, "node"));
  for (const name of ["npm", "npx", "sh", "cat", "mkfifo", "mkdir"])
    symlinkSync(onPath(name), join(PATH, name));
  return { PATH };
}
