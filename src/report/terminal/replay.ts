import type { Run, Trace } from "../../run/types.js";
import { type Cause, causesOf, type WordedFinding } from "../causes.js";
import { joined } from "../lists.js";
import { type ReportOptions, WORDS, type Words } from "../options.js";
import { changeText, circumstances, type Stage, stagesOf } from "../stages.js";
import { findingLines } from "./findings.js";
import { argumentLines, contextLines } from "./report.js";
import { pad, Screen, widest } from "./screen.js";

/** Every step of each trace, uncut, and then what the rules make of it. */
export function* renderReplay(run: Run, options: ReportOptions): Iterable<string> {
  const words = WORDS[options.language];
  const screen = new Screen(options);
  for (const trace of run.traces) {
    yield screen.hang(
      `${screen.paint(trace.sample, "strong")}  `,
      circumstances(trace, words).join(", "),
      "quiet",
    );
    yield* stepLines(trace, screen, words);
    yield "\n";
  }
  yield* argumentLines(run, screen, words);
  const causes = causesOf(run, options.language);
  // The steps above are each finding's example, and this is its replay.
  const bare = (worded: WordedFinding): WordedFinding => ({
    ...worded,
    trace: undefined,
    finding: { ...worded.finding, replay: undefined },
  });
  const open = causes
    .filter((cause) => cause.accepted === undefined)
    .map(
      ({ findings: [first, ...others], ...cause }): Cause => ({
        ...cause,
        findings: [bare(first), ...others.map(bare)],
      }),
    );
  yield* findingLines(open, screen, words, options.verbose);
  yield* contextLines(run, causes, screen, options);
}

function* stepLines(trace: Trace, screen: Screen, words: Words): Iterable<string> {
  const stages: Stage[] = [
    ...stagesOf(trace, words, Number.POSITIVE_INFINITY),
    ...trace.changes.map((change): Stage => ({ name: "changed", value: [changeText(change, words)] })),
  ];
  if (trace.evidence) stages.push({ name: "evidence", value: [words.evidence[trace.evidence]] });
  const width = widest(stages.map(({ name }) => words.stage[name])) + 2;
  for (const { name, value, layer } of stages) {
    const shown = joined([
      screen.marked(value),
      layer && screen.paint(`(${words.layerName(layer)})`, "quiet"),
    ]);
    yield `  ${pad(screen.paint(words.stage[name], "quiet"), width)}${shown}\n`;
  }
}
