import type { FleetDiff } from "../../fleet/diff-fleets.js";
import { diff as en } from "../../wording/en/diff.js";
import { diff as ko } from "../../wording/ko/diff.js";
import { DIFF_RENDERERS } from "../diff.js";
import { jsonText } from "../json.js";
import { table as markdownTable } from "../markdown.js";
import { type ReportOptions, WORDS } from "../options.js";
import { type Table, TONES } from "../tables.js";
import { Screen } from "../terminal/screen.js";
import { FLEET_WORDS } from "./summary.js";

export const FLEET_DIFF_RENDERERS = {
  terminal,
  markdown,
  json: (diff: FleetDiff) => [`${jsonText(diff)}\n`],
};

function overview({ verdict, servers }: FleetDiff, { language }: ReportOptions): Table {
  const [words, diffWords] = [FLEET_WORDS[language], { en, ko }[language]];
  const changes = { ...diffWords.change, "not-started": words.notStartedInBoth };
  const different = servers.filter((server) => server.verdict === "failed").length;
  return {
    title: `${diffWords.verdict[verdict]}: ${words.compared(different, servers.length)}`,
    head: [words.server, words.verdict, diffWords.changed],
    rows: servers.map((server) => [
      { text: server.name, code: true },
      { text: diffWords.verdict[server.verdict], tone: TONES[server.verdict] },
      { text: server.change ? changes[server.change] : "" },
    ]),
  };
}

function changedRuns({ servers }: FleetDiff) {
  return servers.flatMap(({ name, diff }) => (diff && diff.verdict !== "passed" ? { name, diff } : []));
}

function* terminal(fleetDiff: FleetDiff, options: ReportOptions): Iterable<string> {
  const screen = new Screen(options);
  for (const { name, diff } of changedRuns(fleetDiff)) {
    yield `${screen.paint(`── ${name} ──`, "strong")}\n\n`;
    yield* DIFF_RENDERERS.terminal(diff, options);
    yield "\n";
  }
  yield* screen.table(overview(fleetDiff, options));
}

function* markdown(fleetDiff: FleetDiff, options: ReportOptions): Iterable<string> {
  const blocks = (table: Table) =>
    [...markdownTable(table, WORDS[options.language])].map((block) => `${block}\n\n`);
  yield* blocks(overview(fleetDiff, options));
  for (const { name, diff } of changedRuns(fleetDiff)) {
    yield "---\n\n";
    yield* blocks({ title: name, head: [], rows: [] });
    yield* DIFF_RENDERERS.markdown(diff, options);
    yield "\n";
  }
}
