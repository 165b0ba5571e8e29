import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../common/errors.js";
import { draftContract } from "../contract/draft.js";
import { serverLines } from "../contract/draft-server.js";
import { writeWhole } from "../files/write.js";
import type { AuditOptions } from "../inputs/options.js";
import { DEFAULT_CONTRACT, resolveSource } from "../inputs/source.js";
import type { ServerSpec } from "../mcp/server-spec.js";
import { runAudit } from "./audit.js";

/** Audits the server, drafts its contract in the file `contract`, and says what is left to do. */
export async function initContract({
  contract: file = DEFAULT_CONTRACT,
  ...options
}: AuditOptions): Promise<string[]> {
  if (existsSync(file))
    throw new InputError(`${file} exists already, and is left as it is. Name another with --contract.`);
  if ((options.command ?? options.url ?? options.config) === undefined) {
    throw new InputError("Name the server to draft a contract for, as in: argproof init -- node server.js");
  }
  const { spec, secrets } = await resolveSource("audit", options);
  const server = serverLines(spec as ServerSpec, secrets, dirname(resolve(file)));
  const text = draftContract(await runAudit("audit", options), server.lines);
  writeWhole(file, text, { overwrite: false });
  return [
    `Drafted ${file}, with ${text.match(/^ *# DECIDE/gm)?.length} points marked DECIDE.`,
    ...(server.variables.length > 0
      ? [`It holds no secret. Before you use it, set ${server.variables.join(", ")}.`]
      : []),
  ];
}
