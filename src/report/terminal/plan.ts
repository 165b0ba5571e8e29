import { groupBy } from "../../common/group.js";
import { DIRECT, type Run } from "../../run/types.js";
import { joined } from "../lists.js";
import { type ReportOptions, WORDS } from "../options.js";
import { modeText } from "../summary.js";
import { contextLines } from "./report.js";
import { pad, Screen, widest } from "./screen.js";

const WIDEST_ID = 50;

/** The calls that the audit would send, whole, under each tool and the mode that they would run in. */
export function* renderPlan(run: Run, options: ReportOptions): Iterable<string> {
  const words = WORDS[options.language];
  const screen = new Screen(options);
  const byTool = groupBy(run.traces, (trace) => trace.tool);
  const called = new Set<string>();
  let calls = 0;
  for (const tool of run.tools) {
    for (const [mode, traces] of groupBy(byTool.get(tool.name) ?? [], (trace) => trace.mode ?? tool.mode)) {
      if (mode === "skipped" && traces.every((trace) => trace.via === DIRECT)) continue;
      called.add(tool.name);
      calls += traces.length;
      const plan = mode === "skipped" ? modeText(run, mode, words) : `${mode} (${words.plan.mode[mode]})`;
      yield `${screen.paint(tool.name, "strong")}  ${screen.paint(plan, mode === "live" ? "warn" : "quiet")}\n`;
      const width = Math.min(WIDEST_ID, widest(traces.map((trace) => trace.sample)));
      for (const { sample, made = words.noArguments, via, principal } of traces) {
        const how = joined([via !== DIRECT && words.via(via), principal && words.as(principal)], ", ");
        yield `  ${pad(screen.paint(sample), width)}  ${joined([screen.paint(made), how && screen.paint(`(${how})`, "quiet")])}\n`;
      }
      yield "\n";
    }
  }
  yield* contextLines(
    { ...run, tools: run.tools.filter((tool) => !called.has(tool.name)) },
    [],
    screen,
    options,
  );
  yield `\n${screen.hang("", words.plan.summary(calls, called.size))}`;
}
