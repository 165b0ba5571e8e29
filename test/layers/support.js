import { readFileSync } from "node:fs";
import { join } from "node:path";
import { argproofJson, root, scratch } from "../support/cli.js";

export const truth = JSON.parse(readFileSync(join(root, "test/truth/hosts.json"), "utf8"));

/** Real hosts are installed here by the first test that needs them, and kept. */
export const sharedCache = { ARGPROOF_CACHE: join(root, ".cache/hosts") };

/** A project with `tools` (name to schema) and `samples` (`{id, tool, text}`) in files, and no packages. */
export function project(tools, samples = [], files = {}) {
  const listed = Object.entries(tools).map(([name, inputSchema]) => ({ name, inputSchema }));
  const lines = samples.map(({ id, tool, text }) => JSON.stringify({ id, tool, argumentsText: text }));
  return scratch({ "tools.json": JSON.stringify(listed), "samples.jsonl": lines.join("\n"), ...files });
}

export const FROM_FILES = ["--tools", "tools.json", "--samples", "samples.jsonl"];

/** Samples of one tool, each with its text as its id. */
export const samplesOf = (tool, ...texts) => texts.map((text) => ({ id: text, tool, text }));

export function compare(cwd, through, ...flags) {
  const args = ["compare", ...FROM_FILES, "--through", through, "--install", ...flags];
  return argproofJson(args, { cwd, env: sharedCache });
}

export const traceOf = (run, sample, via) => run.traces.find((t) => t.sample === sample && t.via === via);

export const findingsOf = (run, rule) => run.findings.filter((finding) => finding.rule === rule);
