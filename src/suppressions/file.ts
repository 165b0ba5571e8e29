// Reads and writes argproof.suppressions.json.
import { existsSync } from "node:fs";
import { type Node, stripComments } from "jsonc-parser";
import { InputError } from "../common/errors.js";
import { newerFormat } from "../files/formats.js";
import { parseJsonTree } from "../files/json.js";
import { withLock } from "../files/lock.js";
import { positionIn, readText } from "../files/read.js";
import { writeWhole } from "../files/write.js";
import { didYouMean } from "../json/nearest.js";
import { getOwn } from "../json/value.js";
import { RULE_IDS } from "../rules/all.js";
import { SEVERITIES } from "../run/types.js";
import { NAMING_MEMBERS, nameOf, type Suppression } from "./entry.js";

const VERSION = 1;
const MOST_MEGABYTES = 32;
const MEMBERS = [...NAMING_MEMBERS, "severity", "mode", "reason"] as const;
const CHOICES: Record<string, readonly string[]> = {
  rule: RULE_IDS,
  severity: SEVERITIES,
  mode: ["dry-run", "live"],
};
const MERGE_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/m;

/** None where there is no file. `toUpdate` also refuses a file that an update would take something from. */
export function readSuppressions(path: string, toUpdate = false): Suppression[] {
  if (!existsSync(path)) return [];
  const text = readText(path, MOST_MEGABYTES);
  const refuse = (offset: number, why: string): never => {
    throw new InputError(`${positionIn(path, text, offset)}: ${why}`);
  };
  const marker = MERGE_MARKER.exec(text);
  if (marker)
    refuse(
      marker.index,
      "a merge conflict. Keep the lines of both sides, and then run with --prune-suppressions.",
    );
  const tree = parseJsonTree(path, text);
  if (toUpdate) {
    const blanked = stripComments(text, "#");
    const comment = text.split("").findIndex((character, index) => character !== blanked[index]);
    if (comment >= 0)
      refuse(comment, 'an update would lose this comment. Move it into a "reason" of its entry.');
  }

  function membersOf(node: Node, known: readonly string[], required: string[]): Map<string, Node> {
    if (node.type !== "object") refuse(node.offset, "this must be an object.");
    const members = new Map<string, Node>();
    for (const { children = [], offset } of node.children ?? []) {
      const [{ value: name }, value] = children as [Node, Node];
      const newer = name === "formatVersion" && newerFormat(value.value, VERSION);
      if (newer) refuse(offset, newer);
      if (!known.includes(name))
        refuse(offset, `${JSON.stringify(name)} is not known.${didYouMean(name, known)}`);
      if (members.has(name)) refuse(offset, `"${name}" is given twice.`);
      members.set(name, value);
    }
    const missing = required.find((name) => !members.has(name));
    return missing === undefined ? members : refuse(node.offset, `"${missing}" is missing.`);
  }

  function entryOf(node: Node): Suppression {
    const members = [...membersOf(node, MEMBERS, ["rule", "severity"])].map(
      ([name, { type, value, offset }]) => {
        if (type !== "string") refuse(offset, `"${name}" must be text.`);
        const choices = getOwn(CHOICES, name);
        if (choices && !choices.includes(value))
          refuse(offset, `there is no ${name} ${JSON.stringify(value)}.${didYouMean(value, choices)}`);
        return [name, value];
      },
    );
    return Object.fromEntries(members);
  }

  const top = ["formatVersion", "findings"];
  const { formatVersion, findings } = Object.fromEntries(membersOf(tree, top, top)) as Record<
    "formatVersion" | "findings",
    Node
  >;
  if (formatVersion.value !== VERSION) refuse(formatVersion.offset, `"formatVersion" must be ${VERSION}.`);
  if (findings.type !== "array") refuse(findings.offset, '"findings" must be a list.');
  return (findings.children ?? []).map(entryOf);
}

/** Reads the file anew, since a run on another server may have updated it since this one began. */
export function updateSuppressions(
  path: string,
  update: (old: Suppression[]) => Suppression[],
): Suppression[] {
  return withLock(path, () => {
    const entries = update(readSuppressions(path, true));
    writeWhole(path, textOf(entries));
    return entries;
  });
}

/** One entry to a line, sorted by tool, so that branches that mend different tools merge cleanly. */
function textOf(entries: Suppression[]): string {
  const lines = entries
    .map((entry) => ({ entry, name: nameOf(entry) }))
    .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
    .map(({ entry }) => {
      const given = MEMBERS.filter((member) => entry[member] !== undefined);
      return `\n    { ${given.map((member) => `"${member}": ${JSON.stringify(entry[member])}`).join(", ")} }`;
    });
  return `{\n  "formatVersion": ${VERSION},\n  "findings": [${lines.join(",")}\n  ]\n}\n`;
}
