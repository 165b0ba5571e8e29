import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const cliPath = join(root, "dist/cli.js");

/** The command that starts a file of test/servers. */
export const server = (file, ...args) => [process.execPath, join(root, "test/servers", file), ...args];

export async function argproof(args, { cwd = root, env } = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: "1", GITHUB_ACTIONS: undefined, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr };
}

/** Runs a command with `--format json` and adds the parsed run. */
export async function argproofJson([command, ...args], options) {
  const result = await argproof([command, "--format", "json", ...args], options);
  if (result.stdout === "") throw new Error(`exit ${result.code}: ${result.stderr}`);
  return { ...result, run: JSON.parse(result.stdout) };
}

const scratchFolders = [];
afterAll(() => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

/** A throw-away folder holding `files`, given as name to text. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "argproof test "));
  scratchFolders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
