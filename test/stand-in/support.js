import { argproofJson } from "../support/cli.js";

/** Long enough that no call is given up on a busy machine. */
const PATIENT = ["--timeout", "100"];

/** Audits `command`, and adds ways to look up a tool's base sample and its one field. */
export async function audited(command, { flags = PATIENT, ...options } = {}) {
  const result = await argproofJson(["audit", ...flags, "--", ...command], options);
  const { traces, tools, findings } = result.run;
  const base = (tool) => traces.find(({ sample }) => sample === `${tool}:base`);
  return {
    ...result,
    base,
    lastAction: (tool) => base(tool).effects?.at(-1).target,
    field: (tool) => tools.find(({ name }) => name === tool).fields[0],
    faults: findings.filter(({ severity }) => severity !== "note").map(({ rule, path }) => `${rule} ${path}`),
  };
}

export const only = (...tools) => tools.flatMap((tool) => ["--tool", tool]);
