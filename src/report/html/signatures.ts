import { createHash } from "node:crypto";
import type { ContractSummary, Run } from "../../run/types.js";
import { renderJson } from "../json.js";
import { type Markup, markup } from "../markup.js";
import { sourceName, verdictCell } from "../summary.js";
import type { PageContext } from "./context.js";
import { dateOf, facts } from "./parts.js";

export const ROLES = ["provider", "integrator", "business"] as const;

/** The signatures may end up on a sheet of their own, so they name the run and the contract that they are for. */
export function signaturesPart(
  contract: ContractSummary,
  { run, options, words: { page } }: PageContext,
): Markup {
  const boxes = ROLES.map(
    (
      role,
    ) => markup`<div><span class="label">${page.owner[role]}</span><strong>${contract.owners?.[role]}</strong>
<span class="line">${page.signature}</span><span class="line">${page.date}</span></div>`,
  );
  return markup`${facts([
    [page.signedRun, `${sourceName(run)}, ${dateOf(run)}: ${verdictCell(run, options).text}`],
    [page.contract, markup`<code>${contract.file}</code>`],
    [page.contractDigest, contract.digest && markup`<code>${contract.digest}</code>`],
    [page.runDigest, markup`<code id="run-digest">${digestOf(run)}</code><small>${page.digestsKey}</small>`],
    [page.review, contract.review],
  ])}<p>${page.signing}</p><div class="signatures">${boxes}</div>`;
}

/** Of the very bytes that `--out run.json` writes. */
function digestOf(run: Run): string {
  const hash = createHash("sha256");
  for (const piece of renderJson(run)) hash.update(piece);
  return hash.digest("hex");
}
