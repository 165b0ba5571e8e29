// How `--ignore` and a contract's `accept` name findings.
import { globPattern } from "../common/glob.js";
import type { Finding } from "./types.js";

/** Each part is a glob, and one that is left out matches all. */
export interface FindingPattern {
  rule: string;
  tool?: string;
  /** A pointer into the arguments. "" is the arguments as a whole. */
  path?: string;
}

/** Reads RULE[:TOOL[/PATH]]. */
export function parseFindingPattern(text: string): FindingPattern {
  const [, rule = "", tool, path] = /^([^:]*)(?::([^/]*)(.*))?$/s.exec(text) ?? [];
  return { rule, tool: tool || undefined, path: path === "/" ? "" : path || undefined };
}

export function findingMatcher(pattern: FindingPattern): (finding: Finding) => boolean {
  const rule = globPattern(pattern.rule);
  const tool = globPattern(pattern.tool ?? "*");
  const path = globPattern(pattern.path ?? "*");
  return (finding) =>
    rule.test(finding.rule) &&
    tool.test(finding.tool ?? "") &&
    (path.test(finding.path ?? "") || (finding.key !== undefined && path.test(finding.key)));
}
