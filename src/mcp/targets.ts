import { InputError } from "../common/errors.js";
import { globPattern } from "../common/glob.js";
import { didYouMean } from "../json/nearest.js";
import { isTooDeep, MAX_DEPTH } from "../json/value.js";
import { type PreparedSchema, prepareSchema } from "../schema/prepare.js";
import type { ListedTool } from "./server-spec.js";

/** A listed tool that was selected for the run. */
export interface Target extends PreparedSchema {
  listed: ListedTool;
}

/** By name. Of two tools with one name, a call can reach only the first. */
export type Targets = ReadonlyMap<string, Target>;

export function targetOf(listed: ListedTool): Target {
  const prepared = prepareSchema(listed.inputSchema);
  if (prepared.faults.length === 0 || !isTooDeep(listed.inputSchema)) return { ...prepared, listed };
  const inputSchema = { $comment: `Left out: it nests deeper than ${MAX_DEPTH} levels.` };
  return { ...prepared, listed: { ...listed, inputSchema } };
}

export function byName(targets: Target[]): Targets {
  const named = new Map<string, Target>();
  for (const target of targets) if (!named.has(target.listed.name)) named.set(target.listed.name, target);
  return named;
}

/** Matches tools' names. A glob that matches none is a typo, and must not pass unseen. */
export function toolMatcher(flag: string, globs: string[], names: string[]): (name: string) => boolean {
  const patterns = globs.map((glob) => {
    const pattern = globPattern(glob);
    if (names.some((name) => pattern.test(name))) return pattern;
    throw new InputError(`${flag} ${glob} matches no tool.${didYouMean(glob, names)}`);
  });
  return (name) => patterns.some((pattern) => pattern.test(name));
}
