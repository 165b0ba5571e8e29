// What was audited and what was agreed: the part of the page that a reader checks before signing.
import { applyEdits, format } from "jsonc-parser";
import { getOwn, sameValue } from "../../json/value.js";
import type { Policy } from "../../policy/types.js";
import type { ContractSummary, Run, Tool } from "../../run/types.js";
import { clip } from "../excerpt.js";
import { jsonText } from "../json.js";
import { joined } from "../lists.js";
import { lines, type Markup, markup, type Part } from "../markup.js";
import type { Words } from "../options.js";
import { layerFacts, modeText } from "../summary.js";
import { facts } from "./parts.js";

const LONGEST_INDENTED = 20_000;
const LONGEST_SCHEMA = 200_000;

export function layersPart({ layers }: Run, words: Words): Markup {
  return facts(
    layers.map((layer) => [layer.id, layerFacts(layer, words).map((fact) => markup`<div>${fact}</div>`)]),
  );
}

export function toolsPart(run: Run, words: Words): Part {
  return run.tools.map((tool) => {
    const rewritten = run.layers.flatMap(({ id, shownSchemas }): [string, Part][] => {
      const shown = getOwn(shownSchemas, tool.name);
      return shown === undefined || sameValue(shown, tool.inputSchema)
        ? []
        : [[words.page.shownBy(id), jsonBlock(shown)]];
    });
    return markup`<details class="tool"><summary><code>${tool.name}</code> <span class="quiet">${modeText(run, tool.mode, words)}</span></summary>
${facts([
  [
    words.page.description,
    tool.description && markup`<div class="lines">${lines(clip(tool.description, 2000))}</div>`,
  ],
  [words.page.stack, stackOf(tool)],
  [words.page.policy, policyText(tool.policy)],
  [words.page.schema, jsonBlock(tool.inputSchema)],
  ...rewritten,
])}</details>`;
  });
}

function stackOf({ stack }: Tool): string {
  return joined([stack?.framework, stack?.validator], ", ");
}

function jsonBlock(value: unknown): Markup {
  const text = jsonText(value ?? null);
  const edits =
    text.length > LONGEST_INDENTED
      ? []
      : format(text, undefined, { insertSpaces: true, tabSize: 2, eol: "\n" });
  return markup`<pre>${lines(clip(applyEdits(text, edits), LONGEST_SCHEMA))}</pre>`;
}

function policyText(policy: Policy | undefined): Part {
  const entries = Object.entries(policy ?? {}).filter(([, value]) => value !== undefined);
  if (entries.length === 0) return undefined;
  return entries.map(
    ([key, value]) =>
      markup`<code class="name">${key}: ${typeof value === "string" ? value : jsonText(value)}</code> `,
  );
}

/** The terms, and a line for each of the three owners to sign. */
export function agreementPart(contract: ContractSummary, signedRun: string, { page }: Words): Markup {
  const signatures = (["provider", "integrator", "business"] as const).map(
    (
      role,
    ) => markup`<div><span class="label">${page.owner[role]}</span><strong>${contract.owners?.[role]}</strong>
<span class="line">${page.signature}</span><span class="line">${page.date}</span></div>`,
  );
  return markup`${facts([
    [page.signedRun, signedRun],
    [page.contract, markup`<code>${contract.file}</code>`],
    [page.correctedBy, contract.correctedBy],
    [page.policy, policyText(contract.policy)],
    ...Object.entries(contract.toolPolicies ?? {}).map(([tool, policy]): [string, Part] => [
      `${page.policy}: ${tool}`,
      policyText(policy),
    ]),
    [page.through, contract.through.join(", ")],
    [page.review, contract.review],
  ])}<div class="signatures">${signatures}</div>`;
}
