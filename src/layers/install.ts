import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { InputError, messageOf } from "../common/errors.js";
import { atExit } from "../files/cleanup.js";
import { Program } from "../mcp/process.js";

const NPM_TIMEOUT_MS = 10 * 60_000;

export function cacheFolder(): string {
  const { ARGPROOF_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(ARGPROOF_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "argproof"));
}

/** The version that a tag such as `latest`, or the start of a version, stands for today. */
export async function exactVersion(name: string, wanted: string): Promise<string> {
  const listed = await npm(["view", `${name}@${wanted}`, "version", "--json"], `find ${name}@${wanted}`);
  const versions: string[] = [JSON.parse(listed || "[]")].flat();
  const newest = versions.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
  if (newest === undefined) throw new InputError(`${name} has no version ${wanted}.`);
  return newest;
}

/** Installs into `folder`, which then exists whole, or not at all. No package's script runs. */
export async function install(dependencies: Record<string, string>, folder: string): Promise<void> {
  const draft = draftBeside(folder);
  const removeDraft = atExit(() => rmSync(draft, { recursive: true, force: true, maxRetries: 3 }));
  try {
    writeFileSync(join(draft, "package.json"), JSON.stringify({ private: true, dependencies }, null, 2));
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--engine-strict=false"];
    await npm(
      ["install", "--prefix", draft, ...flags],
      `install ${Object.entries(dependencies)[0]?.join("@")}`,
    );
    renameSync(draft, folder);
  } catch (error) {
    // Another run may have finished the same install first.
    if (!existsSync(folder)) throw error;
  } finally {
    removeDraft();
  }
}

function draftBeside(folder: string): string {
  try {
    mkdirSync(join(folder, ".."), { recursive: true });
    return mkdtempSync(`${folder}.draft-`);
  } catch (error) {
    throw new InputError(
      `Can't write to the cache (${messageOf(error)}). Set ARGPROOF_CACHE to another folder.`,
    );
  }
}

async function npm(args: string[], purpose: string): Promise<string> {
  const command = ["npm", ...args, "--loglevel=error"];
  const program = new Program({ command, cwd: process.cwd(), env: process.env });
  const timer = setTimeout(() => program.stop(), NPM_TIMEOUT_MS);
  const [output, how] = await Promise.all([text(program.stdout).catch(() => ""), program.ended]);
  clearTimeout(timer);
  await program.stop();
  if (how === "exited with code 0") return output;
  throw new InputError(`Can't ${purpose}: npm ${how}.\n${program.stderrTail()}`.trim());
}
