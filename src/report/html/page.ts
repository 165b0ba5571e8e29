import { createHash } from "node:crypto";
import { readText } from "../../files/read.js";
import { shippedFile } from "../../files/shipped.js";
import type { Run } from "../../run/types.js";
import { Markup, markup, type Part } from "../markup.js";
import type { ReportOptions } from "../options.js";
import { layerFacts, sourceName, summaryOf } from "../summary.js";
import { providerTable, type Table } from "../tables.js";
import { trafficTable } from "../traffic.js";
import { acceptancePart, casesPart, failingPart } from "./acceptance.js";
import { PageContext } from "./context.js";
import { pageData } from "./data.js";
import { causeCard } from "./findings.js";
import { limitsPart, methodText } from "./limits.js";
import { dateOf, facts, type Section, table } from "./parts.js";
import { policyPart } from "./policy.js";
import { filterBar, type PageMatrix, pageMatrix, samplesPart } from "./samples.js";
import { ROLES, signaturesPart } from "./signatures.js";
import { toolsPart } from "./tools.js";

/** The hand-over pack: one file that loads nothing. All but the paging and filters reads without its script. */
export function* renderHtml(run: Run, options: ReportOptions): Iterable<string> {
  const context = new PageContext(run, options);
  const { page } = context.words;
  const matrix = pageMatrix(context);
  const kind = run.acceptance ? page.pack : page.kind[run.kind];
  const present = (sections: Section[]) => sections.filter(({ body }) => body);
  const [opening, filtered, closing] = [
    present(openingSections(context)),
    present(filteredSections(matrix, context)),
    present(closingSections(context)),
  ];
  const links = [...opening, ...filtered, ...closing].map(
    ({ id, title, only }) => only !== "print" && markup`<a href="#${id}">${title}</a>`,
  );
  function* draw(sections: Section[]): Iterable<string> {
    for (const { id, title, body, only } of sections)
      yield markup`<section id="${id}" class="${only && `only-${only}`}"><h2>${title}</h2>\n${body}<p class="no-match">${page.noMatch}</p></section>\n`
        .source;
  }

  yield markup`${pageStart(`${sourceName(run)} · ${kind}`, options.language)}
${heading(kind, context)}
<nav>${links}</nav>
<main>
`.source;
  yield* draw(opening);
  yield markup`<div id="filtered">${filterBar(context)}`.source;
  yield* draw(filtered);
  yield "</div>";
  yield* draw(closing);
  yield markup`</main>\n<footer>${page.madeBy(run.argproof)}</footer>\n`.source;

  yield '<script type="application/json" id="data">';
  yield* pageData(matrix?.rows ?? [], context);
  yield `</script>\n${pageEnd()}`;
}

function openingSections(context: PageContext): Section[] {
  const { run, words } = context;
  const { page } = words;
  return [
    {
      id: "acceptance",
      title: words.acceptance.title,
      body:
        run.acceptance &&
        markup`${acceptancePart(run.acceptance, context)}<p class="method">${methodText(context)}</p>
<details><summary>${page.glossary.title}</summary>${facts(page.glossary.terms)}</details>`,
    },
    { id: "policy", title: page.policy.title, body: run.contract && policyPart(run.contract, words) },
    tableSection("traffic", page.traffic, trafficTable(run, words)),
  ];
}

/** Those that the filter bar narrows. */
function filteredSections(matrix: PageMatrix | undefined, context: PageContext): Section[] {
  const { run, words, causes } = context;
  const { page } = words;
  const findings = causes.map((cause) => causeCard(cause, context));
  return [
    { id: "cases", title: page.cases.title, body: run.contract && casesPart(run.contract, context) },
    { id: "failing", title: page.failing.title, body: failingPart(context), only: "print" },
    {
      id: "findings",
      title: words.findings,
      body:
        findings.length > 0
          ? findings
          : run.kind !== "recording" &&
            markup`<p>${run.findings.length > 0 ? words.tally.suppressed(run.findings.length) : words.noFindings}</p>`,
    },
    { id: "tools", title: page.tools, body: toolsPart(context) },
    // A comparison is its matrix, so that one is printed too.
    {
      id: "samples",
      title: page.samples,
      body: samplesPart(matrix, context),
      only: run.kind === "compare" && matrix ? undefined : "screen",
    },
  ];
}

function closingSections(context: PageContext): Section[] {
  const { run, words } = context;
  const { page } = words;
  const layers = run.layers.map((layer): [string, Part] => [
    words.layerName(layer.id),
    layerFacts(layer, words).map((fact) => markup`<div>${fact}</div>`),
  ]);
  return [
    tableSection("providers", words.providers.title, providerTable(run, words)),
    { id: "limits", title: page.limits, body: limitsPart(context) },
    { id: "layers", title: page.layers, body: facts([...layers, ["argproof", run.argproof]]) },
    { id: "signatures", title: page.signatures, body: run.contract && signaturesPart(run.contract, context) },
  ];
}

function tableSection(id: string, title: string, content: Table | undefined): Section {
  const body = content && [
    content.title !== title && markup`<p>${content.title}</p>`,
    content.rows.length > 0 && table(content),
  ];
  return { id, title, body };
}

function heading(kind: string, { run, causes, options, words }: PageContext): Markup {
  const { page } = words;
  const { verdict, result, extent } = summaryOf(run, causes, options);
  const name = sourceName(run);
  return markup`<header class="top">
<p class="label">${kind}</p>
<h1>${name}</h1>
<div class="verdict ${verdict.tone}"><strong>${verdict.text}</strong><span>${result}</span><span class="quiet">${extent}</span></div>
<div class="columns">${facts(ROLES.map((role) => [page.owner[role], run.contract?.owners?.[role]]))}${facts([
    [words.source, name !== run.source.label && markup`<code>${run.source.label}</code>`],
    [page.date, dateOf(run)],
    [page.review, run.contract?.review],
  ])}</div></header>`;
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
