import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { argproofJson, scratch, server } from "../support/cli.js";

export const node = (file, ...args) => server(`node/${file}`, ...args);

/** With no PATH there is no bubblewrap, so a handler that runs leaves its marker. */
export const NO_SANDBOX = { PATH: "" };

/** Audits `command`, and adds what the handlers that really ran were given. */
export async function auditOf(command, { flags = [], samples, env, cwd } = {}) {
  const folder = scratch(samples ? { "samples.jsonl": samples.join("\n") } : {});
  const marker = join(folder, "marker");
  const given = samples ? ["--samples", join(folder, "samples.jsonl")] : [];
  const result = await argproofJson(["audit", ...flags, ...given, "--", ...command], {
    cwd,
    env: { MARKER: marker, ...env },
  });
  const handled = existsSync(marker) ? readFileSync(marker, "utf8").trim().split("\n") : [];
  const trace = (id) => result.run.traces.find(({ sample }) => sample === id);
  return { ...result, handled, trace };
}

export const noticeCodes = (tool) => (tool.notices ?? []).map(({ code }) => code);

export const dryRunOf = (command, { flags = [], ...options } = {}) =>
  auditOf(command, { ...options, flags: ["--dry-run", ...flags] });
