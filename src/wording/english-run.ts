import { commandLine, replayFlags, replaySource, sampleReplay } from "../run/replay-line.js";
import {
  CONTRACT_RULE_IDS,
  type Finding,
  type Notice,
  type Run,
  SERVER_LAYER,
  type Tool,
} from "../run/types.js";
import { noticeText, ruleText } from "./wording.js";

/** Adds the English of each finding and notice, and the replay lines, for those who read the run as JSON. */
export function withWording(run: Run): Run {
  const byName = new Map(run.tools.map((tool) => [tool.name, tool]));
  const findings = run.findings.map((finding) => {
    const text = ruleText(finding.rule, "en");
    if (text === undefined) return finding;
    const tool = byName.get(finding.tool ?? "");
    const fix = text.fix(finding, tool?.stack ?? {});
    return { ...finding, message: text.message(finding), fix, replay: replayLine(finding, run, tool) };
  });
  const tools = run.tools.map((tool) => ({ ...tool, notices: tool.notices?.map(withReason) }));
  const [notices, acceptance] = [run.notices?.map(withReason), run.acceptance?.map(withReason)];
  const traces = run.traces.map((trace) =>
    trace.notice ? { ...trace, notice: withReason(trace.notice) } : trace,
  );
  return { ...run, tools, traces, findings, notices, acceptance };
}

export const withReason = <T extends Notice>(notice: T): T => ({
  ...notice,
  reason: noticeText(notice, "en"),
});

function replayLine(
  { samples: [sample], tool, via, rule, layer, facts }: Finding,
  { kind, source }: Run,
  { mode }: Partial<Tool> = {},
): string | undefined {
  if (kind === "recording" || tool === undefined) return undefined;
  if (sample !== undefined) {
    const layers = [facts?.other, via].flatMap((name) => (name && name !== SERVER_LAYER ? name : []));
    return sampleReplay(sample, replayFlags(mode, layers), replaySource(source.args));
  }
  // Only the whole audit, checked against the contract, shows these again.
  if (CONTRACT_RULE_IDS.includes(rule)) return undefined;
  const profile = rule === "provider-unsupported" && layer ? ["--profile", layer] : undefined;
  if (layer && !profile)
    return commandLine(["compare", "--through", layer, "--tool", tool], replaySource(source.args));
  return commandLine(
    ["lint", ...(profile ?? []), "--tool", tool],
    replaySource(withoutCallFlags(source.args)),
  );
}

/** `lint` makes no call, and refuses these. */
const CALL_FLAGS = ["--samples", "--sandbox-read"];

/** A source's arguments are flags with one value each, then perhaps `--` and a command. */
function withoutCallFlags(args: string[]): string[] {
  const [flag = "--", value = "", ...rest] = args;
  if (flag === "--") return args;
  return [...(CALL_FLAGS.includes(flag) ? [] : [flag, value]), ...withoutCallFlags(rest)];
}
