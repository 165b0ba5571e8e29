import type { Fleet } from "../../run/fleet.js";
import { pageEnd, pageStart, renderHtml } from "../html/page.js";
import { dateOf, facts, table } from "../html/parts.js";
import { lines, markup } from "../markup.js";
import { type ReportOptions, WORDS } from "../options.js";
import { FLEET_WORDS, fleetSummary } from "./summary.js";

/** One file with the summary, and inside it each server's whole page, which a link opens in a new tab. */
export function* fleetPage(fleet: Fleet, options: ReportOptions): Iterable<string> {
  const { language } = options;
  const [words, { page }] = [FLEET_WORDS[language], WORDS[language]];
  const { verdict, result, servers, table: summary } = fleetSummary(fleet, options);
  const reports = servers.map(({ name, run, error }, index): Parameters<typeof facts>[0][0] => [
    name,
    run
      ? markup`<a data-report="report-${index}" target="_blank">${page.kind[run.kind]}: ${name}</a>`
      : markup`<pre>${lines(error)}</pre>`,
  ]);
  yield markup`${pageStart(summary.title, language)}
<header class="top">
<p class="label">argproof</p>
<h1>${summary.title}</h1>
<div class="verdict ${verdict.tone}"><strong>${verdict.text}</strong><span>${result}</span></div>
${facts([[page.date, dateOf(fleet)]])}</header>
<main>
<section id="servers">${table(summary)}</section>
<section id="reports"><h2>${words.reports}</h2><noscript><p>${words.noScript}</p></noscript>${facts(reports)}</section>
</main>
<footer>${page.madeBy(fleet.argproof)}</footer>
`.source;
  for (const [index, { run }] of servers.entries()) {
    if (run === undefined) continue;
    // A JSON list of the page's pieces. With "<" escaped, nothing in it can end this element.
    yield `<script type="application/json" id="report-${index}">[""`;
    for (const piece of renderHtml(run, options))
      yield `,${JSON.stringify(piece).replaceAll("<", "\\u003c")}`;
    yield "]</script>\n";
  }
  yield pageEnd();
}
