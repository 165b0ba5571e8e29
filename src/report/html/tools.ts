// Each tool with its argument table, its findings and its schema.
import { applyEdits, format } from "jsonc-parser";
import { groupBy } from "../../common/group.js";
import { getOwn, sameValue } from "../../json/value.js";
import type { Tool } from "../../run/types.js";
import { argumentTables } from "../argument-table.js";
import { clip } from "../excerpt.js";
import { jsonText } from "../json.js";
import { joined } from "../lists.js";
import { lines, type Markup, markup, type Part } from "../markup.js";
import { modeText } from "../summary.js";
import type { PageContext } from "./context.js";
import { findingId, severityBadge } from "./findings.js";
import { facts, table } from "./parts.js";
import { ownPolicy } from "./policy.js";

const LONGEST_INDENTED = 20_000;
const LONGEST_SCHEMA = 200_000;

export function toolsPart(context: PageContext): Part {
  const { run, words, causes } = context;
  const tables = new Map(Array.from(argumentTables(run, words), (each) => [each.title, each]));
  const findings = groupBy(
    causes.flatMap((cause) => cause.findings),
    ({ finding }) => finding.tool,
  );
  const cards = run.tools.map((tool) => {
    const id = `tool-${context.keyOf(tool.name)}`;
    const argumentTable = tables.get(words.arguments.titleOf(tool.name));
    const own = findings.get(tool.name) ?? [];
    const links = own.map(
      ({ finding, message }) =>
        markup`<li>${severityBadge(finding, words)} <a href="#${findingId(finding, context)}">${message}</a>${finding.via && markup` <span class="quiet">${words.via(finding.via)}</span>`}</li>`,
    );
    const fields = [...(tool.fields ?? []), ...own.map(({ finding }) => finding)].map(({ path }) => path);
    return markup`<article class="tool" id="${id}" ${context.filterable(tool.name, fields)}>
<header><h3><a href="#${id}">${tool.name}</a></h3><span class="quiet">${modeText(run, tool.mode, words)}</span></header>
${argumentTable && table(argumentTable)}${links.length > 0 && markup`<ul class="only-screen">${links}</ul>`}
<details class="only-screen"><summary>${words.page.definition}</summary>${definition(tool, context)}</details></article>`;
  });
  return (
    cards.length > 0 && [tables.size > 0 && markup`<p class="quiet">${words.page.argumentsKey}</p>`, cards]
  );
}

function definition(tool: Tool, { run, words }: PageContext): Markup {
  const { name, description, stack, policy, inputSchema } = tool;
  const rewritten = run.layers.flatMap(({ id, shownSchemas }): [string, Part][] => {
    const shown = getOwn(shownSchemas, name);
    return shown === undefined || sameValue(shown, inputSchema)
      ? []
      : [[words.page.shownBy(id), jsonBlock(shown)]];
  });
  return facts([
    [
      words.page.description,
      description && markup`<div class="lines">${lines(clip(description, 2000))}</div>`,
    ],
    [words.page.stack, joined([stack?.framework, stack?.validator], ", ")],
    [words.page.ownPolicy, ownPolicy(policy, words)],
    [words.page.schema, jsonBlock(inputSchema)],
    ...rewritten,
  ]);
}

function jsonBlock(value: unknown): Markup {
  const text = jsonText(value ?? null);
  const edits =
    text.length > LONGEST_INDENTED
      ? []
      : format(text, undefined, { insertSpaces: true, tabSize: 2, eol: "\n" });
  return markup`<pre>${lines(clip(applyEdits(text, edits), LONGEST_SCHEMA))}</pre>`;
}
