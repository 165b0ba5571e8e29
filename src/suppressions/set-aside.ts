// The last step of a run. It comes after acceptance, so it passes no row, and after masking, so the file contains no secret.
import { existsSync } from "node:fs";
import { isListingRule } from "../acceptance/listing-rules.js";
import { InputError } from "../common/errors.js";
import { SUPPRESSIONS_FILE } from "../files/names.js";
import type { AuditOptions } from "../inputs/options.js";
import { inFolder } from "../inputs/source.js";
import { CONTRACT_RULE_IDS, type Finding, type Notice, type Run } from "../run/types.js";
import { withReason } from "../wording/english-run.js";
import { notice } from "../wording/notice.js";
import { isWorse, modesOf, nameOf, type Suppression, suppressionOf, wouldFind } from "./entry.js";
import { readSuppressions, updateSuppressions } from "./file.js";
import { ignoring } from "./ignore.js";

/** Refuses a bad option or file now, before any call, and gives the step that sets known findings aside. */
export function prepareSuppressions(options: AuditOptions, server?: string): (run: Run) => Run {
  const { suppressAll, pruneSuppressions, suppressions = SUPPRESSIONS_FILE } = options;
  const ignore = ignoring(options.ignore);
  const updates = Boolean(suppressAll || pruneSuppressions);
  if (updates && (options.plan || options.sample !== undefined))
    throw new InputError("A plan or a replay shows too little to update the suppressions from.");
  if (updates && suppressions === false) throw new InputError("--no-suppressions leaves no file to update.");
  // A replay is asked for to see the finding.
  if (suppressions === false || options.plan || options.sample !== undefined) return ignore;
  const file = inFolder(options, suppressions);
  if ((pruneSuppressions || options.suppressions) && !suppressAll && !existsSync(file))
    throw new InputError(`There is no ${file}. Make it with --suppress-all.`);
  const known = readSuppressions(file, updates);
  if (known.length === 0 && !updates) return ignore;

  return (judged) => {
    const run = ignore(judged);
    const entryOf = (finding: Finding) => suppressionOf(finding, server);
    const found = new Set(run.findings.map((finding) => nameOf(entryOf(finding))));
    const wasSought = wouldFind(run, {
      server,
      // An absent tool may be another server's, so only an explicit prune drops it.
      dropsAbsentTools: Boolean(pruneSuppressions) && !(options.tool ?? options.skipTool ?? options.samples),
      hasGeneratedSamples: options.samples === undefined,
    });
    const isFixed = (entry: Suppression) => !found.has(nameOf(entry)) && wasSought(entry);

    const notices: Notice[] = [];
    const entries = !updates
      ? known
      : updateSuppressions(file, (old) => {
          const kept = byName(old.filter((entry) => !isFixed(entry)));
          const next = byName([...kept.values(), ...(suppressAll ? newEntries(run, server) : [])]);
          const [added, dropped] = [next.size - kept.size, old.filter(isFixed).length];
          notices.push(notice("suppressions-written", { file, added: `${added}`, dropped: `${dropped}` }));
          return [...next.values()];
        });
    const fixed = entries.filter(isFixed).length;
    if (fixed > 0) notices.push(notice("suppressions-fixed", { file, fixed: `${fixed}` }));

    const named = byName(entries);
    const findings = run.findings.map((finding): Finding => {
      const entry = isOpen(finding) ? named.get(nameOf(entryOf(finding))) : undefined;
      return entry && !isWorse(finding.severity, entry.severity)
        ? { ...finding, suppressed: "file" }
        : finding;
    });
    if (notices.length === 0) return { ...run, findings };
    return { ...run, findings, notices: [...(run.notices ?? []), ...notices.map(withReason)] };
  };
}

const isOpen = ({ accepted, suppressed }: Finding) => accepted === undefined && suppressed === undefined;

/** A contract's own findings are left out: an entry for one would hide every later change to that field. */
function newEntries(run: Run, server: string | undefined): Suppression[] {
  const modes = modesOf(run);
  return run.findings
    .filter((finding) => isOpen(finding) && !CONTRACT_RULE_IDS.includes(finding.rule))
    .map((finding) => {
      const mode = isListingRule(finding.rule) ? undefined : modes.get(finding.tool ?? "");
      return { ...suppressionOf(finding, server), mode: mode === "skipped" ? undefined : mode };
    });
}

/** Of two entries for one finding the first stays, with the worse severity. */
function byName(entries: Suppression[]): Map<string, Suppression> {
  const named = new Map<string, Suppression>();
  for (const entry of entries) {
    const first = named.get(nameOf(entry)) ?? entry;
    named.set(
      nameOf(entry),
      isWorse(entry.severity, first.severity) ? { ...first, severity: entry.severity } : first,
    );
  }
  return named;
}
