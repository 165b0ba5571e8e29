import { groupBy } from "../common/group.js";
import type { Change, Run, Trace } from "../run/types.js";
import { joined, unique } from "./lists.js";
import type { Words } from "./options.js";
import { fieldName } from "./stages.js";
import type { Table } from "./tables.js";

/** Which mistakes a recording's calls make, the most frequent first, and what became of those calls. */
export function trafficTable({ kind, traces }: Run, words: Words): Table | undefined {
  if (kind !== "recording") return undefined;
  const flawed = traces.filter(({ issues, changes }) => issues?.length || changes.some(isUnasked));
  const mistakes = flawed.flatMap((trace) => mistakesOf(trace, words).map((each) => ({ ...each, trace })));
  const callsByTool = groupBy(traces, (trace) => trace.tool);
  const groups = groupBy(mistakes, ({ trace, path, what }) => JSON.stringify([trace.tool, path, what]));
  const rows = [...groups.values()]
    .map((group) => ({ ...group[0], calls: unique(group.map(({ trace }) => trace)) }))
    .sort((a, b) => b.calls.length - a.calls.length)
    .map(({ trace: { tool }, path, what, calls }) => {
      const outcomes = [...groupBy(calls, (call) => call.outcome)];
      return [
        { text: tool, code: true },
        { text: fieldName(path, words), code: true },
        { text: `${calls.length} / ${callsByTool.get(tool)?.length}` },
        { text: outcomes.map(([outcome, { length }]) => `${words.outcome[outcome]} ${length}`).join(", ") },
        { text: what },
      ];
    });
  return { title: words.traffic.title(flawed.length, traces.length), head: words.traffic.head, rows };
}

/** A caller who leaves a field out asks for its default. */
const isUnasked = ({ kind }: Change) => kind !== "filled";

/** One line for each field: what was wrong with it, and what was done about that. */
function mistakesOf({ issues = [], changes }: Trace, words: Words): { path: string; what: string }[] {
  const worded = [
    ...issues.map((issue) => ({ path: issue.path, what: issueText(issue, words) })),
    ...changes
      .filter((change) => isUnasked(change) || issues.some(({ path }) => path === change.path))
      .map(({ path, kind, types, layer }) => ({
        path,
        what: `${joined([words.change[kind], joined([types?.before, types?.after], " → ")], ": ")} (${layer})`,
      })),
  ];
  return [...groupBy(worded, ({ path }) => path)].map(([path, group]) => ({
    path,
    what: unique(group.map(({ what }) => what)).join("; "),
  }));
}

function issueText(
  { path, keyword, type }: NonNullable<Trace["issues"]>[number],
  { traffic }: Words,
): string {
  if (keyword === "required") return traffic.missing;
  if (keyword === "tool") return traffic.unknownTool;
  if (["unknownKey", "additionalProperties", "unevaluatedProperties"].includes(keyword)) {
    // A recording keeps no unknown key: it writes "?", and then the listed key that it was near to.
    const meant = /\/\?([^/]+)$/.exec(path)?.[1];
    return meant === undefined ? traffic.unknownKey : traffic.misspelled(meant);
  }
  return keyword === "type" && type !== undefined ? traffic.wrongType(type) : traffic.broke(keyword);
}
