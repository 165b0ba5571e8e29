import type { Cause, WordedFinding } from "../causes.js";
import { joined, unique } from "../lists.js";
import { lines, type Markup, markup } from "../markup.js";
import type { Words } from "../options.js";
import { TONES } from "../tables.js";
import { facts, type TraceLinks } from "./parts.js";
import { flowOf } from "./traces.js";
import { badge, flow } from "./view.js";

export function causeCard(cause: Cause, links: TraceLinks, words: Words): Markup {
  const { rule, severity, accepted, findings } = cause;
  const [first, ...others] = findings;
  const { trace, finding } = first;
  const tone = accepted === undefined ? TONES[severity] : "quiet";
  const [advice, ...snippet] = first.fix?.split("\n") ?? [];
  const samples = unique(findings.flatMap((worded) => worded.finding.samples));
  return markup`<article class="cause ${tone}">
<header>${badge({ text: words.severity[severity], tone })}${accepted !== undefined && badge({ text: words.accepted, tone: "good" })}
<h3>${cause.headline}</h3><code class="quiet">${rule}</code></header>
<p>${sentence(first)}</p>
${trace && trace.origin !== "recorded" && flow(flowOf(trace, words, finding.path))}
${facts([
  [
    words.page.inSchema,
    finding.schemaPath !== undefined && markup`<code>${finding.schemaPath || words.wholeSchema}</code>`,
  ],
  [words.accepted, accepted],
  [words.fix, advice && [advice, snippet.length > 0 && markup`<pre>${lines(snippet.join("\n"))}</pre>`]],
  [words.replay, finding.replay && markup`<pre>${finding.replay}</pre>`],
  [words.page.traces, links.to(rule, samples)],
])}
${others.length > 0 && markup`<details><summary>${words.page.others(others.length)}</summary><ul>${others.map((worded) => markup`<li>${sentence(worded)}</li>`)}</ul></details>`}
</article>`;
}

function sentence({ finding, message }: WordedFinding): Markup {
  const where = joined([finding.tool, finding.via], " · ");
  return markup`${where && markup`<code class="name">${where}</code> `}${message}`;
}
