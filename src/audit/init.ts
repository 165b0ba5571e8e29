import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../common/errors.js";
import { DRAFT_WORDS, draftContract } from "../contract/draft.js";
import { serverLines } from "../contract/draft-server.js";
import { writeWhole } from "../files/write.js";
import type { AuditOptions } from "../inputs/options.js";
import { DEFAULT_CONTRACT, resolveSource } from "../inputs/source.js";
import type { ServerSpec } from "../mcp/server-spec.js";
import type { Run } from "../run/types.js";
import type { Language } from "../wording/types.js";
import { runAudit } from "./audit.js";

/** Audits the server, drafts its contract in the file `contract`, and says what is left to do. */
export async function initContract(
  { contract: file = DEFAULT_CONTRACT, ...options }: AuditOptions,
  language: Language = "en",
): Promise<string[]> {
  if (existsSync(file))
    throw new InputError(`${file} exists already, and is left as it is. Name another with --contract.`);
  if ((options.command ?? options.url ?? options.config) === undefined) {
    throw new InputError("Name the server to draft a contract for, as in: argproof init -- node server.js");
  }
  const { spec, secrets } = await resolveSource("audit", options);
  const server = serverLines(spec as ServerSpec, secrets, dirname(resolve(file)));
  let unmasked: Run | undefined;
  const run = await runAudit("audit", options, (seen) => {
    unmasked = seen;
  });
  const text = draftContract({ run, unmasked: unmasked as Run }, server.lines, language);
  writeWhole(file, text, { overwrite: false });
  const words = DRAFT_WORDS[language];
  return [
    words.drafted(file, text.match(/^ *# DECIDE/gm)?.length ?? 0),
    ...(server.variables.length > 0 ? [words.variables(server.variables.join(", "))] : []),
  ];
}
