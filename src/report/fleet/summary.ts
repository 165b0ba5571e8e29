// What every report says of a fleet as a whole: one row for each server.
import {
  type Fleet,
  type FleetServer,
  judgedAt,
  type ServerVerdict,
  WORST_FIRST,
  worstOf,
} from "../../run/fleet.js";
import type { Run } from "../../run/types.js";
import { callsServer } from "../../run/verdict.js";
import { fleet as en } from "../../wording/en/fleet.js";
import { fleet as ko } from "../../wording/ko/fleet.js";
import { fieldCounts } from "../argument-table.js";
import { causesOf } from "../causes.js";
import { clip } from "../excerpt.js";
import { joined } from "../lists.js";
import { type ReportOptions, WORDS } from "../options.js";
import { limitsOf } from "../summary.js";
import { type Cell, type Table, TONES } from "../tables.js";

export const FLEET_WORDS = { en, ko };

const DEEPEST_FIRST = ["live", "sandbox", "dry-run", "skipped"] as const;
const LONGEST_CAUSE = 160;

export interface FleetSummary {
  verdict: Cell;
  /** "2 failed, 1 didn't start, 7 passed" */
  result: string;
  /** The worst first, as in the table. */
  servers: FleetServer[];
  table: Table;
}

export function fleetSummary(fleet: Fleet, options: ReportOptions): FleetSummary {
  const words = FLEET_WORDS[options.language];
  // `--fail-on never` only spares the exit code.
  const { servers: judged } = judgedAt(fleet, options.failOn === "never" ? "error" : options.failOn);
  const groups = WORST_FIRST.map((verdict) => ({
    verdict,
    servers: judged.filter((each) => each.verdict === verdict),
  }));
  const servers = groups.flatMap((group) => group.servers);
  const rows = servers.map((server): Cell[] => [
    { text: server.name, code: true },
    verdictCell(server.verdict, options),
    { text: server.run ? depthOf(server.run, options) : "–" },
    {
      text: clip(
        server.run ? worstCause(server.run, server.verdict, options) : gistOf(server.error),
        LONGEST_CAUSE,
      ),
    },
  ]);
  const disabled = fleet.disabled.map((name): Cell[] => [
    { text: name, code: true },
    { text: words.disabled, tone: "quiet" },
    { text: "–" },
    { text: "" },
  ]);
  const worst = worstOf(servers);
  return {
    verdict: verdictCell(worst === "not-started" ? "incomplete" : worst, options),
    result: joined(
      groups.map(({ verdict, servers: { length } }) => length > 0 && words.tally[verdict](length)),
      ", ",
    ),
    servers,
    table: {
      title: words.title(servers.length + disabled.length, fleet.config),
      head: [words.server, words.verdict, words.depth, words.worstCause],
      rows: [...rows, ...disabled],
    },
  };
}

function verdictCell(verdict: ServerVerdict, { language }: ReportOptions): Cell {
  if (verdict === "not-started") return { text: FLEET_WORDS[language].notStarted, tone: "bad" };
  return { text: WORDS[language].verdict[verdict], tone: TONES[verdict] };
}

function depthOf(run: Run, { language }: ReportOptions): string {
  const words = FLEET_WORDS[language];
  if (!callsServer(run)) return words.depthOf.skipped;
  const mode = DEEPEST_FIRST.find((each) => run.tools.some((tool) => tool.mode === each)) ?? "skipped";
  const { followed, fields } = fieldCounts(run);
  return mode === "sandbox" && fields > 0 ? words.followed(followed, fields) : words.depthOf[mode];
}

/** For an incomplete run, what went unchecked matters more than any warning. */
function worstCause(run: Run, verdict: ServerVerdict, options: ReportOptions): string {
  const [limit] = verdict === "incomplete" ? limitsOf(run, options) : [];
  if (limit) return limit.text.split(/(?<=\.)\s|\n/)[0] as string;
  const cause = causesOf(run, options.language).find(({ accepted }) => accepted === undefined);
  return cause ? `${WORDS[options.language].severity[cause.severity]} ${cause.rule}: ${cause.headline}` : "";
}

/** An error's first line, and the line of the server's stderr that most likely says why. */
function gistOf(error: string): string {
  const [first = "", ...rest] = error.split("\n").map((line) => line.trim());
  const reason = rest.find((line) => /^\w*(error|exception)\b.*:|^fatal/i.test(line)) ?? rest.at(-1);
  // After a refusal, the advice on how to sign in is what matters.
  return /HTTP 40[13]/.test(first)
    ? first.replace(/ It asks for: .*?\.(?= [A-Z])/, "")
    : joined([first, reason], ": ");
}
