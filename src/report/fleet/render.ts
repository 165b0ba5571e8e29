import { printable } from "../../common/printable.js";
import { type Fleet, judgedAt } from "../../run/fleet.js";
import { renderAgent } from "../agent.js";
import { jsonText, renderJson } from "../json.js";
import { table as markdownTable } from "../markdown.js";
import { type ReportOptions, WORDS } from "../options.js";
import type { Format } from "../render.js";
import { renderTerminal } from "../terminal/report.js";
import { Screen } from "../terminal/screen.js";
import { fleetJunit } from "./junit.js";
import { fleetPage } from "./page.js";
import { fleetSarif } from "./sarif.js";
import { FLEET_WORDS, fleetSummary } from "./summary.js";

type FleetRenderer = (fleet: Fleet, options: ReportOptions) => Iterable<string>;

const RENDERERS: Record<Format, FleetRenderer> = {
  terminal,
  json,
  html: fleetPage,
  markdown,
  junit: fleetJunit,
  sarif: fleetSarif,
  agent,
};

export function renderFleet(fleet: Fleet, format: Format, options: ReportOptions): Iterable<string> {
  return RENDERERS[format](fleet, options);
}

function* terminal(fleet: Fleet, options: ReportOptions): Iterable<string> {
  const screen = new Screen(options);
  const { verdict, result, servers, table } = fleetSummary(fleet, options);
  for (const { name, run, error } of options.verbose ? servers : []) {
    yield `${screen.paint(`── ${name} ──`, "strong")}\n\n`;
    yield* run ? renderTerminal(run, options) : [screen.hang("  ", error)];
    yield "\n";
  }
  yield* screen.table(table);
  yield `\n${screen.hang(`${screen.paint(verdict.text, verdict.tone)}  `, result)}`;
  if (!options.verbose) yield screen.hang("", FLEET_WORDS[options.language].hint, "quiet");
}

function* json(fleet: Fleet, { failOn }: ReportOptions): Iterable<string> {
  const { servers, ...rest } = judgedAt(fleet, failOn === "never" ? "error" : failOn);
  yield `${jsonText(rest).slice(0, -1)},"servers":[`;
  for (const [index, { run, ...server }] of servers.entries()) {
    yield `${index === 0 ? "" : ","}\n${jsonText(server).slice(0, -1)}`;
    if (run) {
      yield ',"run":';
      yield* renderJson(run);
    }
    yield "}";
  }
  yield "\n]}\n";
}

function* markdown(fleet: Fleet, options: ReportOptions): Iterable<string> {
  const { verdict, result, table } = fleetSummary(fleet, options);
  yield `## argproof: ${verdict.text}\n\n**${result}**\n`;
  for (const block of markdownTable(table, WORDS[options.language])) yield `\n${block}\n`;
}

function* agent(fleet: Fleet, options: ReportOptions): Iterable<string> {
  const { verdict, result, servers } = fleetSummary(fleet, options);
  yield `# argproof: ${verdict.text}. ${result}\n`;
  for (const { name, run, error } of servers) {
    yield `\n── ${printable(name)} ──\n`;
    yield* run ? renderAgent(run, options) : [`${printable(error)}\n`];
  }
}
