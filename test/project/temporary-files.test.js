import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { argproof, cliPath, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

const AUDIT = ["audit", "--", ...server("node/strict.js", "sdk2")];

test("a full disk is named as the cause, and the command ends", (context) => {
  need(context, onPath("bwrap"), "bubblewrap is not installed");
  const folder = scratch();
  // The tap's first events fit, and the sandbox's files don't.
  const smallDisk = ["--die-with-parent", "--dev-bind", "/", "/", "--size", "8192", "--tmpfs", folder];
  const { status, stderr } = spawnSync("bwrap", [...smallDisk, process.execPath, cliPath, ...AUDIT], {
    env: { ...process.env, TMPDIR: folder },
    encoding: "utf8",
    timeout: 120_000,
  });
  expect(stderr).toMatch(/^argproof: .* disk (is|may be) full.* set TMPDIR to another folder\.\n$/);
  expect(status).toBe(2);
});

test("so is a TMPDIR that does not exist", async () => {
  const folder = join(scratch(), "absent");
  const { code, stderr } = await argproof(AUDIT, { env: { TMPDIR: folder } });
  expect([code, stderr]).toEqual([
    2,
    `argproof: Can't write temporary files in ${folder}: no such file or directory. Set TMPDIR to another folder.\n`,
  ]);
});
