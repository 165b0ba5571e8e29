import { printable } from "../../common/printable.js";
import type { Run } from "../../run/types.js";
import { argumentTables } from "../argument-table.js";
import { type Cause, causesOf } from "../causes.js";
import { joined, someOf } from "../lists.js";
import { matrixOf } from "../matrix.js";
import { type ReportOptions, WORDS, type Words } from "../options.js";
import { briefLimitsOf, layerFacts, limitsOf, sourceName, summaryOf, toolsByMode } from "../summary.js";
import { acceptanceTable, providerTable } from "../tables.js";
import { acceptedText } from "../touched.js";
import { trafficTable } from "../traffic.js";
import { findingLines } from "./findings.js";
import { pad, Screen, widest, widthOf } from "./screen.js";

const MOST_ROWS = 30;
const MOST_NAMES = 8;

/** The worst finding comes first, and the verdict last, where the eye rests when the command ends. */
export function* renderTerminal(run: Run, options: ReportOptions): Iterable<string> {
  const { language, verbose } = options;
  const words = WORDS[language];
  const screen = new Screen(options);
  const causes = causesOf(run, language);
  const open = causes.filter((cause) => cause.accepted === undefined);
  yield* findingLines(open, screen, words, verbose);

  if (options.arguments) yield* argumentLines(run, screen, words);

  // An audit's findings tell what matters of its matrix.
  const showsMatrix = run.kind === "compare" || verbose;
  const tables = [
    trafficTable(run, words),
    showsMatrix && matrixOf(run, words),
    providerTable(run, words),
    acceptanceTable(run, language),
  ];
  for (const table of tables) {
    if (!table) continue;
    const rows = verbose ? table.rows : table.rows.slice(0, MOST_ROWS);
    yield* screen.table({ ...table, rows });
    if (rows.length < table.rows.length)
      yield screen.hang("  ", words.moreRows(table.rows.length - rows.length), "quiet");
    yield "\n";
  }

  yield* contextLines(run, causes, screen, options);
  const { verdict, result, extent } = summaryOf(run, causes, options);
  const lead = `${screen.paint(verdict.text, verdict.tone)}  `;
  const fits = widthOf(`${result} (${extent})`) <= screen.roomAfter(lead);
  yield `\n${screen.hang(lead, `${result}${fits ? " " : "\n"}(${extent})`)}`;
  const hidesSome = open.some((cause) => cause.findings.length > 1 || cause.severity === "note");
  if (hidesSome && !verbose) yield screen.hang("", words.verboseHint, "quiet");
}

export function* argumentLines(run: Run, screen: Screen, words: Words): Iterable<string> {
  for (const table of argumentTables(run, words)) yield* [...screen.table(table), "\n"];
}

/** What was audited, how, and with which gaps. */
export function* contextLines(
  run: Run,
  causes: Cause[],
  screen: Screen,
  options: ReportOptions,
): Iterable<string> {
  const words = WORDS[options.language];
  // A line break in a name would start a line that looks like the report's own.
  const names = (list: string[], most: number) =>
    printable(someOf(list, options.verbose ? list.length : most, words));
  const name = sourceName(run);
  const entries = [
    {
      label: words.source,
      text: printable(name === run.source.label ? name : `${name} (${run.source.label})`),
    },
    ...run.layers.map((layer) => ({
      label: words.layers,
      text: `${words.layerName(layer.id)}: ${layerFacts(layer, words).join("; ")}`,
    })),
    ...toolsByMode(run, words).map(({ mode, tools }) => ({
      label: words.tools,
      text: `${mode}: ${names(tools, MOST_NAMES)}`,
    })),
    ...causes
      .filter((cause) => cause.accepted !== undefined)
      .map((cause) => ({
        label: words.accepted,
        text: acceptedText(cause, words, options.verbose ? cause.findings.length : undefined),
      })),
    ...(options.verbose ? limitsOf : briefLimitsOf)(run, options).map(({ kind, tools, text }) => ({
      label: words[kind],
      text: joined([names(tools, 5), text], ": "),
    })),
  ];
  const width = widest(entries.map(({ label }) => label)) + 2;
  for (const [index, { label, text }] of entries.entries()) {
    const isGap = label === words.skipped || label === words.inconclusive;
    const shown = label === entries[index - 1]?.label && !isGap ? "" : label;
    yield screen.hang(pad(screen.paint(shown, isGap ? "warn" : "quiet"), width), text);
  }
}
