import { eachWithDeadline } from "../common/deadline.js";
import { InputError } from "../common/errors.js";
import { groupBy } from "../common/group.js";
import type { Contract } from "../contract/read.js";
import type { AuditOptions } from "../inputs/options.js";
import { inFolder } from "../inputs/source.js";
import { didYouMean } from "../json/nearest.js";
import { getOwn } from "../json/value.js";
import { schemaDeadlineMs } from "../rules/judge.js";
import { DIRECT, type Trace } from "../run/types.js";
import { generateSamples } from "../samples/generate.js";
import { givenSamples, readSamples } from "../samples/read.js";
import type { Sample } from "../samples/types.js";
import { startTrace } from "../trace/start.js";
import { notice } from "../wording/wording.js";
import { addNotice, type Target } from "./tools.js";

export function readGivenSamples(options: AuditOptions): Sample[] | undefined {
  const { samples } = options;
  if (samples === undefined) return undefined;
  return typeof samples === "string" ? readSamples(inFolder(options, samples)) : givenSamples(samples);
}

export function checkSampleTools(samples: Sample[], names: string[]): void {
  const listed = new Set(names);
  const stray = samples.find(({ tool }) => !listed.has(tool));
  if (stray === undefined) return;
  throw new InputError(
    `Sample ${stray.id} is for "${stray.tool}", and there is no such tool.${didYouMean(stray.tool, names)}`,
  );
}

interface Wanted {
  /** In place of generated ones. */
  given?: Sample[];
  contract?: Contract;
}

/** Each tool's samples, as traces that have gone nowhere yet. */
export function startTraces(targets: Target[], { given, contract }: Wanted): Trace[] {
  const written = groupBy([...(given ?? []), ...(contract?.samples ?? [])], (sample) => sample.tool);
  const writtenFor = ({ tool }: Target) => written.get(tool.name) ?? [];
  const traces = new Map<Target, Trace[]>();
  const start = (target: Target, samples: Sample[]) =>
    traces.set(
      target,
      samples.map((sample) => startTrace(sample, DIRECT, target.reference)),
    );

  eachWithDeadline(
    targets,
    (target) => schemaDeadlineMs(writtenFor(target).length),
    (target) => start(target, [...(given ? [] : generate(target, contract)), ...writtenFor(target)]),
    (target) => {
      target.reference = undefined;
      addNotice(target.tool, notice("schema-too-slow"), { inconclusive: true });
      start(target, writtenFor(target));
    },
  );
  return targets.flatMap((target) => traces.get(target) ?? []);
}

/** The tool that a sample is for. A generated id may be unknown until the sandbox has found a base that works. */
export function toolOfSample(id: string, traces: Trace[]): string {
  const isKin = ({ tool, origin }: Trace) =>
    origin === "generated" && (id.startsWith(`${tool}/`) || id.startsWith(`${tool}:`));
  const trace = traces.find(({ sample }) => sample === id) ?? traces.find(isKin) ?? onlySample(id, traces)[0];
  return (trace as Trace).tool;
}

export function onlySample(only: string, all: Trace[]): Trace[] {
  const kept = all.filter(({ sample }) => sample === only);
  if (kept.length > 0) return kept;
  throw new InputError(
    `There is no sample ${only}.${didYouMean(
      only,
      all.map(({ sample }) => sample),
    )}`,
  );
}

function generate({ tool, reference }: Target, contract: Contract | undefined): Sample[] {
  if (reference === undefined) {
    addNotice(tool, notice("schema-unusable"), { inconclusive: true });
    return [];
  }
  const { samples, notices } = generateSamples(
    tool.name,
    reference,
    getOwn(contract?.tools, tool.name)?.example,
  );
  for (const each of notices) addNotice(tool, each, { inconclusive: samples.length === 0 });
  return samples;
}

export function sampleOf({ sample: id, tool, made: text, origin, scenario, path, principal }: Trace): Sample {
  return { id, tool, text, origin, scenario, path, principal };
}
