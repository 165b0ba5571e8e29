import {
  accessSync,
  constants,
  type Dirent,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { attempt } from "../common/attempt.js";
import type { Launch } from "../mcp/types.js";

const LARGEST_SCRIPT = 65_536;

/** Undefined for whatever can't be reached: most words of a command are no path at all. */
export const statOf = (path: string): Stats | undefined => attempt(() => statSync(path));
export const realPathOf = (path: string): string | undefined => attempt(() => realpathSync.native(path));

export const entriesIn = (folder: string): Dirent[] =>
  attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];

export function foldersIn(folder: string): string[] {
  return entriesIn(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
}

/** The text of a file that is small enough to be a script, or else nothing. */
export function scriptAt(path: string): string {
  const stats = statOf(path);
  const isScript = stats?.isFile() && stats.size <= LARGEST_SCRIPT;
  return (isScript && attempt(() => readFileSync(path, "utf8"))) || "";
}

/** The folders above `path`, the nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

export function findProgram(name: string, searchPath: string | undefined, cwd: string): string | undefined {
  const folders = name.includes("/") ? [""] : (searchPath ?? "").split(delimiter);
  return folders
    .map((folder) => resolve(cwd, folder, name))
    .find((path) => statOf(path)?.isFile() && attempt(() => accessSync(path, constants.X_OK) ?? true));
}

/** Each symbolic link that the kernel follows to reach `path`, which must exist, with its target. */
export function linksOnTheWay(path: string): [link: string, target: string][] {
  const links: [string, string][] = [];
  const names = path.split("/");
  let reached = "/";
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(reached, name);
    const target = attempt(() => readlinkSync(next));
    if (target === undefined) reached = next;
    else {
      links.push([next, target]);
      names.unshift(...target.split("/"));
      if (target.startsWith("/")) reached = "/";
    }
  }
  return links;
}

/** Whether a command is Node itself, or a script that Node runs, as `npx` is. */
export function isNodeProgram({ command: [name = ""], env, cwd }: Launch): boolean {
  const program = realPathOf(findProgram(name, env.PATH, cwd) ?? "") ?? "";
  return /(\/node|\.[cm]?js)$/.test(program) || /^#!.*\bnode\b/.test(scriptAt(program));
}
