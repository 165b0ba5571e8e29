import type { Run } from "../run/types.js";
import { renderAgent } from "./agent.js";
import { renderHtml } from "./html/page.js";
import { renderJson } from "./json.js";
import { renderJunit } from "./junit.js";
import { renderMarkdown } from "./markdown.js";
import type { ReportOptions } from "./options.js";
import { renderSarif } from "./sarif.js";
import { renderTerminal } from "./terminal/report.js";

export type { ReportOptions } from "./options.js";
export { renderPlan } from "./terminal/plan.js";
export { renderReplay } from "./terminal/replay.js";

/** A report is a pure function of a run. It comes in pieces, so that a large one is never in memory whole. */
export type Renderer = (run: Run, options: ReportOptions) => Iterable<string>;

const RENDERERS = {
  terminal: renderTerminal,
  json: renderJson,
  html: renderHtml,
  markdown: renderMarkdown,
  junit: renderJunit,
  sarif: renderSarif,
  agent: renderAgent,
} satisfies Record<string, Renderer>;

export type Format = keyof typeof RENDERERS;

export function render(run: Run, format: Format, options: ReportOptions): Iterable<string> {
  return RENDERERS[format](run, options);
}
