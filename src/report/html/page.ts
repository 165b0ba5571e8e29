import { createHash } from "node:crypto";
import { readText } from "../../files/read.js";
import { shippedFile } from "../../files/shipped.js";
import type { AcceptanceRow, Run } from "../../run/types.js";
import { argumentTables } from "../argument-table.js";
import { type Cause, causesOf } from "../causes.js";
import { someOf } from "../lists.js";
import { lines, Markup, markup, type Part } from "../markup.js";
import { matrixOf } from "../matrix.js";
import { type ReportOptions, WORDS } from "../options.js";
import { limitsOf, sourceName, summaryOf, verdictCell } from "../summary.js";
import { boundaryName, providerTable, rowReason, rowStatus, type Table } from "../tables.js";
import { trafficTable } from "../traffic.js";
import { pageData } from "./data.js";
import { causeCard } from "./findings.js";
import { facts, type Section, TraceLinks, table } from "./parts.js";
import { samplesPart } from "./samples.js";
import { agreementPart, layersPart, toolsPart } from "./scope.js";
import { traceView } from "./traces.js";
import { badge, PAGE_SIZE } from "./view.js";

/** The hand-over pack: one file that loads nothing. All but the paging and filters reads without its script. */
export function* renderHtml(run: Run, options: ReportOptions): Iterable<string> {
  const words = WORDS[options.language];
  const { page } = words;
  const causes = causesOf(run, options.language);
  const links = new TraceLinks(words);
  const matrix = matrixOf(run, words);
  const firstTraces = run.traces.slice(0, PAGE_SIZE).map((trace) => traceView(trace, words));
  const findings = causes.map((cause) => causeCard(cause, links, words));
  const argumentParts = Array.from(
    argumentTables(run, words),
    (each) => markup`<h3>${each.title}</h3>${table(each)}`,
  );
  const tableSection = (id: string, title: string, content: Table | undefined): Section => ({
    id,
    title,
    body: content && [
      content.title !== title && markup`<p>${content.title}</p>`,
      content.rows.length > 0 && table(content),
    ],
  });
  const sections = [
    {
      id: "acceptance",
      title: words.acceptance.title,
      body: run.acceptance && acceptancePart(run.acceptance, links, options),
    },
    tableSection("traffic", page.traffic, trafficTable(run, words)),
    {
      id: "findings",
      title: words.findings,
      body: findings.length > 0 ? findings : run.kind !== "recording" && markup`<p>${words.noFindings}</p>`,
    },
    { id: "arguments", title: words.arguments.title, body: argumentParts.length > 0 && argumentParts },
    { id: "limits", title: page.limits, body: limitsPart(run, options) },
    tableSection("providers", words.providers.title, providerTable(run, words)),
    {
      id: "samples",
      title: page.samples,
      body: run.traces.length > 0 && samplesPart(run, firstTraces, matrix, words),
    },
    { id: "tools", title: page.tools, body: run.tools.length > 0 && toolsPart(run, words) },
    { id: "layers", title: page.layers, body: run.layers.length > 0 && layersPart(run, words) },
    {
      id: "agreement",
      title: page.agreement,
      body: run.contract && agreementPart(run.contract, signedRun(run, options), words),
    },
  ].filter((section) => section.body);

  yield markup`${pageStart(`${sourceName(run)} · ${page.kind[run.kind]}`, options.language)}
${heading(run, causes, options)}
<nav>${sections.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`)}</nav>
<main>
`.source;
  for (const { id, title, body } of sections)
    yield markup`<section id="${id}"><h2>${title}</h2>\n${body}</section>\n`.source;
  yield markup`</main>\n<footer>${page.madeBy(run.argproof)}</footer>\n`.source;

  yield '<script type="application/json" id="data">';
  yield* pageData(run.traces, { selections: links.selections, matrix: matrix?.rows ?? [] }, words);
  yield `</script>\n${pageEnd()}`;
}

/** All up to the body's content. The policy lets the page use its own style and script, and load nothing. */
export function pageStart(title: string, language: ReportOptions["language"]): Markup {
  const [style, script] = [readText(shippedFile("page-style.css")), readText(shippedFile("page-script.js"))];
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src ${hashOf(style)}; script-src ${hashOf(script)}`;
  return markup`<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${new Markup(style)}</style>
</head>
<body>`;
}

export function pageEnd(): string {
  return `<script>${readText(shippedFile("page-script.js"))}</script>\n</body>\n</html>\n`;
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

export function dateOf({ date }: Pick<Run, "date">): string {
  return date.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC");
}

/** The signatures may end up on a sheet of their own, so they name the run that they are for. */
function signedRun(run: Run, options: ReportOptions): string {
  return `${sourceName(run)}, ${dateOf(run)}: ${verdictCell(run, options).text}`;
}

function heading(run: Run, causes: Cause[], options: ReportOptions): Markup {
  const words = WORDS[options.language];
  const { verdict, result, extent } = summaryOf(run, causes, options);
  const name = sourceName(run);
  return markup`<header class="top">
<p class="label">argproof · ${words.page.kind[run.kind]}</p>
<h1>${name}</h1>
<div class="verdict ${verdict.tone}"><strong>${verdict.text}</strong><span>${result}</span><span class="quiet">${extent}</span></div>
${facts([
  [words.source, name !== run.source.label && markup`<code>${run.source.label}</code>`],
  [words.page.date, dateOf(run)],
  [words.page.review, run.contract?.review],
])}</header>`;
}

function acceptancePart(rows: AcceptanceRow[], links: TraceLinks, { language }: ReportOptions): Markup {
  const words = WORDS[language];
  const body = rows.map((row) => {
    const name = boundaryName(row, words);
    return markup`<tr><th scope="row">${name}</th><td>${badge(rowStatus(row, words))}</td><td>${rowReason(row, language)}</td><td>${links.to(name, row.samples)}</td></tr>`;
  });
  const head = words.acceptance.head.map((text) => markup`<th scope="col">${text}</th>`);
  return markup`<table><thead><tr>${head}<th scope="col"><span class="scripted">${words.page.traces}</span></th></tr></thead><tbody>${body}</tbody></table>`;
}

function limitsPart(run: Run, options: ReportOptions): Part {
  const words = WORDS[options.language];
  const items = limitsOf(run, options).map(({ kind, tools, text }) => {
    const label = badge({ text: words[kind], tone: kind === "notice" ? "quiet" : "warn" });
    return markup`<li>${label}<span class="lines">${tools.length > 0 && markup`<code class="name">${someOf(tools, 50, words)}</code> `}${lines(text)}</span></li>`;
  });
  return items.length > 0 && markup`<ul class="limits">${items}</ul>`;
}
