// How the run was made, and all that it did not check.
import { callsServer } from "../../run/verdict.js";
import { fieldCounts } from "../argument-table.js";
import { joined, someOf } from "../lists.js";
import { lines, type Markup, markup, type Part } from "../markup.js";
import { limitsOf } from "../summary.js";
import { boundaryName, rowReason } from "../tables.js";
import type { PageContext } from "./context.js";
import { badge } from "./view.js";

/** A reader would take it that a real model called the server through a real host. */
export function methodText({ run, words }: PageContext): string {
  const { method } = words.page;
  if (run.kind === "recording" || run.traces.length === 0) return "";
  const hosts = run.layers.flatMap(({ kind, id }) => (kind === "host" ? id : [])).join(", ");
  return joined([
    method.scripted,
    hosts && (callsServer(run) ? method.hosts(hosts) : method.hostsAlone(hosts)),
    callsServer(run) && run.tools.some(({ mode }) => mode === "sandbox") && method.sandbox,
  ]);
}

export function limitsPart(context: PageContext): Part {
  const { run, words, options } = context;
  const { page } = words;
  const notChecked = words.acceptance.status["not-checked"];
  const { followed, fields } = fieldCounts(run);
  const rows = (run.acceptance ?? []).filter(({ status }) => status === "not-checked");
  const cases = (run.contract?.cases ?? []).filter(({ result }) => result === "not-checked");
  const setAside = run.findings.filter(({ suppressed }) => suppressed).length;
  const limits = limitsOf(run, options).map(({ kind, tools, text }) =>
    item(words[kind], kind === "notice" ? "quiet" : "warn", text, someOf(tools, 50, words)),
  );
  // With an acceptance table, the method stands under it.
  const method = joined([!run.acceptance && methodText(context), run.contract && page.onlySamples]);
  const items = [
    ...rows.map((row) =>
      item(notChecked, "warn", `${boundaryName(row, words)}: ${rowReason(row, options.language)}`),
    ),
    ...cases.map(({ sample }) => item(notChecked, "warn", page.openCase, sample)),
    ...limits,
    setAside > 0 && item(words.notice, "warn", page.setAside(setAside)),
    callsServer(run) &&
      followed < fields &&
      item(words.notice, "quiet", page.unfollowed(fields - followed, fields)),
    method && item(words.notice, "quiet", method),
  ].filter(Boolean);
  return items.length > 0 && markup`<ul class="limits">${items}</ul>`;
}

function item(label: string, tone: string, text: string, name?: string): Markup {
  return markup`<li>${badge({ text: label, tone })}<span class="lines">${name && markup`<code class="name">${name}</code> `}${lines(text)}</span></li>`;
}
