// Which tools and samples the options ask for.
import { InputError } from "../common/errors.js";
import { globPattern } from "../common/glob.js";
import { didYouMean } from "../json/nearest.js";
import { toolMatcher } from "../mcp/targets.js";
import { givenSamples, readSamples } from "../samples/read.js";
import type { Sample } from "../samples/types.js";
import type { AuditOptions } from "./options.js";
import { inFolder, type SourceOptions } from "./source.js";

export function readGivenSamples(options: AuditOptions): Sample[] | undefined {
  const { samples } = options;
  if (samples === undefined) return undefined;
  return typeof samples === "string" ? readSamples(inFolder(options, samples)) : givenSamples(samples);
}

/** The names that `--skip-tool` leaves out. In a fleet, a glob may be meant for another server. */
export function skippedTools(names: string[], { skipTool = [], inFleet }: SourceOptions): string[] {
  const globs = skipTool.filter((glob) => !inFleet || names.some((name) => globPattern(glob).test(name)));
  return names.filter(toolMatcher("--skip-tool", globs, names));
}

/** `written` is all the samples there are, where none are generated. */
export function toolSelector(
  names: string[],
  written: Sample[] | undefined,
  { tool, sample }: AuditOptions,
): (name: string) => boolean {
  const isNamed = tool ? toolMatcher("--tool", tool, names) : () => true;
  if (written === undefined) {
    // A generated id starts with its tool's name. If none fits, all are searched for the nearest id.
    const mayOwn = (name: string) => sample?.startsWith(name) ?? true;
    return names.some(mayOwn) ? (name) => isNamed(name) && mayOwn(name) : isNamed;
  }
  const listed = new Set(names);
  const stray = written.find((each) => !listed.has(each.tool));
  if (stray) {
    throw new InputError(
      `Sample ${stray.id} is for "${stray.tool}", and there is no such tool.${didYouMean(stray.tool, names)}`,
    );
  }
  const sampled = new Set(written.map((each) => each.tool).filter(isNamed));
  if (sampled.size === 0) throw new InputError("No sample is for a selected tool.");
  return (name) => sampled.has(name);
}

/** A generated id may be unknown until the sandbox has found a base that works. */
export function toolOfSample(id: string, samples: Sample[]): string {
  const couldBeOfTool = ({ tool, origin }: Sample) =>
    origin === "generated" && (id.startsWith(`${tool}/`) || id.startsWith(`${tool}:`));
  return (samples.find((each) => each.id === id) ?? samples.find(couldBeOfTool) ?? sampleNamed(id, samples))
    .tool;
}

export function sampleNamed(id: string, samples: Sample[]): Sample {
  const sample = samples.find((each) => each.id === id);
  if (sample) return sample;
  const ids = samples.map((each) => each.id);
  throw new InputError(`There is no sample ${id}.${didYouMean(id, ids)}`);
}
