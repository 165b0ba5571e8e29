// Workflow commands, which GitHub Actions shows at their lines in a pull request.
import { printableLines } from "../common/printable.js";
import type { Run } from "../run/types.js";
import { causesOf } from "./causes.js";
import { joined } from "./lists.js";
import { type ReportOptions, WORDS } from "./options.js";

/** GitHub shows no more of one severity for a step. */
const MOST_SHOWN = 10;

const escaped = (text: string, signs: RegExp) => printableLines(text).replace(signs, encodeURIComponent);
const data = (text: string) => escaped(text, /[%\r\n]/g);
const property = (text: string) => escaped(text, /[%\r\n:,]/g);

/** `inRepository` gives a location's file from the repository's root. */
export function* renderAnnotations(
  run: Run,
  { language }: ReportOptions,
  inRepository: (file: string) => string,
): Iterable<string> {
  // Each cause gets its first annotation before any gets a second.
  const located = causesOf(run, language)
    .filter(({ accepted }) => accepted === undefined)
    .flatMap(({ findings }) =>
      findings.filter(({ finding }) => finding.location).map((worded, rank) => ({ ...worded, rank })),
    )
    .sort((a, b) => a.rank - b.rank);
  for (const level of ["error", "warning"]) {
    const shown = located.filter(({ finding }) => finding.severity === level).slice(0, MOST_SHOWN);
    for (const { finding, message, fix } of shown) {
      const { file = "", line, column } = finding.location ?? {};
      const text = joined(
        [joined([finding.tool, message], ": "), fix && `${WORDS[language].fix}: ${fix}`],
        "\n",
      );
      const title = property(`argproof ${finding.rule}`);
      yield `::${level} file=${property(inRepository(file))},line=${line},col=${column},title=${title}::${data(text)}\n`;
    }
  }
}
