// The first step: which tools are checked, and with which samples.
import { InputError } from "../common/errors.js";
import { groupBy } from "../common/group.js";
import type { AuditOptions } from "../inputs/options.js";
import { skippedTools, toolOfSample, toolSelector } from "../inputs/selection.js";
import type { Resolved } from "../inputs/source.js";
import { getOwn } from "../json/value.js";
import type { ListedTool } from "../mcp/server-spec.js";
import { byName, type Target, targetOf } from "../mcp/targets.js";
import type { Caveat } from "../run/caveats.js";
import { makeSamples } from "../samples/make.js";
import type { Sample } from "../samples/types.js";
import { notice } from "../wording/notice.js";

interface Wanted {
  resolved: Resolved;
  options: AuditOptions;
}

export async function selectTools({ resolved, options }: Wanted, listed: ListedTool[], given?: Sample[]) {
  const { contract } = resolved;
  const names = listed.map(({ name }) => name);
  if (names.length === 0) throw new InputError("There are no tools to check: the list is empty.");
  if (contract) {
    const { checkFieldsExist, checkToolsExist } = await import("../contract/read.js");
    checkToolsExist(contract, names);
    checkFieldsExist(contract, listed);
  }
  const isSelected = toolSelector(names, given && [...given, ...(contract?.samples ?? [])], options);
  const skipped = new Set(skippedTools(names, options));
  const selected = listed.filter(({ name }) => isSelected(name) && !skipped.has(name)).map(targetOf);
  if (selected.length === 0) throw new InputError("--skip-tool leaves no tool to check.");
  const caveats: Caveat[] =
    skipped.size > 0 ? [{ notice: notice("tools-skipped", { tools: [...skipped].join(", ") }) }] : [];
  return { selected, caveats, isAll: selected.length === listed.length };
}

/** The samples, and the tools that are left: one where one sample is wanted, and none with a schema that is too slow. */
export function sampleTools(
  { resolved: { contract }, options }: Wanted,
  selected: Target[],
  given?: Sample[],
) {
  const written = groupBy([...(given ?? []), ...(contract?.samples ?? [])], (sample) => sample.tool);
  const made = makeSamples(
    [...byName(selected)].map(([tool, { reference }]) => ({
      tool,
      reference,
      written: written.get(tool) ?? [],
      generates: given === undefined,
      example: getOwn(contract?.tools, tool)?.example,
    })),
  );
  const all = [...made.values()].flatMap((each) => each.samples);
  const only = options.sample && toolOfSample(options.sample, all);
  return {
    targets: selected
      .filter(({ listed }) => !only || listed.name === only)
      .map((target) =>
        made.get(target.listed.name)?.isTooSlow ? { ...target, reference: undefined } : target,
      ),
    samples: only ? all.filter(({ tool }) => tool === only) : all,
    caveats: [...made.values()].flatMap((each) => each.caveats),
  };
}
