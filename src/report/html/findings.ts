import type { Finding } from "../../run/types.js";
import type { Cause, WordedFinding } from "../causes.js";
import { joined } from "../lists.js";
import { lines, type Markup, markup } from "../markup.js";
import type { Words } from "../options.js";
import { TONES } from "../tables.js";
import type { PageContext } from "./context.js";
import { facts, list } from "./parts.js";
import { flowOf } from "./traces.js";
import { badge, flow, replayLine } from "./view.js";

export function causeCard(cause: Cause, context: PageContext): Markup {
  const { words } = context;
  const [first, ...others] = cause.findings;
  const [advice, ...snippet] = cause.fix?.split("\n") ?? [];
  return markup`<article class="cause ${cause.accepted === undefined && cause.severity}">
<header class="shared">${severityBadge(cause, words)}<h3>${cause.headline}</h3><code class="quiet">${cause.rules.join(", ")}</code></header>
${cause.symptoms.length > 0 && markup`<div class="shared">${list(cause.symptoms)}</div>`}
${findingPart(first, context, true)}
<div class="shared">${facts([
    [words.accepted, cause.accepted],
    [words.fix, advice && [advice, snippet.length > 0 && markup`<pre>${lines(snippet.join("\n"))}</pre>`]],
  ])}</div>
${others.length > 0 && markup`<details><summary>${words.page.others(others.length)}</summary>${others.map((worded) => findingPart(worded, context, false))}</details>`}
</article>`;
}

export function severityBadge({ severity, accepted }: Finding | Cause, words: Words): Markup {
  const text = words.severity[severity];
  return accepted === undefined
    ? badge({ text, tone: TONES[severity] })
    : markup`${badge({ text, tone: "quiet" })} ${badge({ text: words.accepted, tone: "good" })}`;
}

/** Made from what the finding is about, so that a link to it still works in the next run's report. */
export function findingId(finding: Finding, context: PageContext): string {
  const { rule, tool, path, key, schemaPath, layer, variant, facts: own } = finding;
  // Some findings are about no field, and differ only in their facts: two cases of one tool, say.
  const about = [rule, tool, path, key, schemaPath, layer, variant, own?.other, path ? undefined : own];
  return context.uniqueId(finding, `finding-${context.keyOf(JSON.stringify(about))}`);
}

function findingPart(
  { finding, message, trace }: WordedFinding,
  context: PageContext,
  isExample: boolean,
): Markup {
  const { page, wholeSchema } = context.words;
  const { tool, via, path, schemaPath, location, replay, samples } = finding;
  const id = findingId(finding, context);
  const where = joined([tool, via], " · ");
  const label = joined([where, message], ": ");
  return markup`<div class="finding" id="${id}" ${context.filterable(tool, [path])}>
<p>${where && markup`<code class="name">${where}</code> `}${message} <span class="links only-screen">${context.linkToSamples(id, label, samples)} <a href="#${id}">${page.link}</a></span></p>
${isExample && trace && trace.origin !== "recorded" && flow(flowOf(trace, context, finding.key ?? path))}
${facts([
  [page.inSchema, schemaPath !== undefined && markup`<code>${schemaPath || wholeSchema}</code>`],
  [
    page.inSource,
    location &&
      markup`<code>${location.file}:${location.line}</code> <code class="quiet">${location.text}</code>`,
  ],
])}${replay && replayLine(replay, context.replaying, trace && context.liveNote(trace))}</div>`;
}
