import type { FactsOf } from "../facts.js";
import { PROVIDER_CODE, type RestrictionKind, restrictionKind, withCode } from "../schema-fixes.js";
import type { RuleText } from "../types.js";
import { toolsThat } from "./phrases.js";

const AMOUNTS: Record<string, string> = {
  "optional-fields": "optional fields",
  "union-fields": "fields with a union type",
  levels: "levels of nesting",
  "enum-values": "enum values",
  characters: "characters in names and values",
  "long-enum-characters": "characters in one long enum",
};

const over = ({ found = "", amount, max }: FactsOf<"provider-unsupported">) =>
  `${amount} ${AMOUNTS[found] ?? found}, over the limit of ${max}`;

const IN_PROSE = "Check it in the server, and say it in the description.";
const FLAT_ROOT = "Keep the root a plain object, and move the choice into a field.";

/** What tools have in common, the advice, and what one finding saw where that says more. */
const TEXTS: Record<
  RestrictionKind,
  [shared: string, advice: string, one?: (facts: FactsOf<"provider-unsupported">) => string]
> = {
  "tool-name": ["a name", "Rename the tool.", ({ found }) => `a tool name that doesn't match ${found}`],
  "field-name": [
    "a field name",
    "Rename the field.",
    ({ found }) => `a field name that doesn't match ${found}`,
  ],
  "meta-schema": ["an invalid schema", "Correct that keyword, or generate the schema."],
  "root-keyword": ["a union at the root", FLAT_ROOT, ({ found }) => `"${found}" at the root`],
  "root-keyword-removed": [
    "a union or condition at the root",
    FLAT_ROOT,
    ({ found }) => `"${found}" at the root`,
  ],
  keyword: [
    "keywords",
    "Replace the keyword, or check it in the server and say it in the description.",
    ({ found }) => `"${found}"`,
  ],
  "unknown-keyword": [
    "keywords",
    "Have the host send the schema as parametersJsonSchema, or do without the keyword.",
    ({ found }) => `keywords that it doesn't know, here "${found}"`,
  ],
  "optional-field": ["an optional field", "Require the field, and let null stand for leaving it out."],
  "open-object": [
    "an open object",
    "Close the object. A map has to become a list of pairs.",
    () => 'an object without "additionalProperties": false',
  ],
  "empty-object": ["an object with no listed fields", "List its fields, or take a list of pairs."],
  "type-list": ["a list of types", "Give the field one type."],
  "enum-member": [
    "a kind of enum member",
    "Use strings as members.",
    ({ found }) => `an enum member of type ${found}`,
  ],
  format: ["a format", IN_PROSE, ({ found }) => `the format ${found}`],
  pattern: ["a pattern", IN_PROSE, ({ found }) => `a pattern with a ${found}`],
  tuple: ["a tuple", "Name the positions, or give all items one schema.", () => 'a list as "items"'],
  "no-items": ['an array with no "items"', "Give the items a schema."],
  "min-items": ['a "minItems"', IN_PROSE, ({ found }) => `a "minItems" above ${found}`],
  recursion: ["a recursive schema", "Take a flat list whose entries name their parent."],
  "external-ref": ["a $ref to another document", "Put the definition in the schema itself."],
  "anyof-siblings": ['"anyOf" beside "type" or "properties"', "Move those keywords into each branch."],
  "allof-members": ['a nested or conflicting "allOf"', "Merge the members into one object."],
  size: ["a size", "Split the tool, or trim its schema.", over],
  "request-size": [
    "a position in the list",
    "Send fewer tools in one request, or trim their schemas.",
    (facts) => `one request with the tools up to this one: ${over(facts)}`,
  ],
};

const OWN_VERBS: Record<string, string> = {
  "root-keyword-removed": "removes",
  "empty-object": "never fills",
};

const verb = (kind: string, facts: FactsOf<"provider-unsupported"> = {}) =>
  OWN_VERBS[kind] ?? (facts.evidence === "reported" ? "is reported to refuse" : "refuses");

export const providerUnsupported: RuleText<"provider-unsupported"> = {
  summary: "A provider or host named with --profile refuses something in the tool's definition.",
  why: "One such tool can fail every request of a conversation, and take all the other tools with it.",
  headline(finding, tools) {
    const kind = restrictionKind(finding);
    const refuses = `${finding.layer} ${verb(kind, finding.facts)}`;
    if (kind === "request-size") return `${refuses} the whole list in one request`;
    return `${toolsThat(tools, "has", "have")} ${TEXTS[kind][0]}${kind === "meta-schema" ? ", which" : " that"} ${refuses}`;
  },
  message(finding) {
    const { layer, path, facts = {} } = finding;
    const kind = restrictionKind(finding);
    const [shared, , one] = TEXTS[kind];
    const field = path ? `${path.slice(1)}: ` : "";
    return `${field}${layer} ${verb(kind, facts)} ${one?.(facts) ?? shared} (${facts.source}, ${facts.date}).`;
  },
  fix(finding) {
    const kind = restrictionKind(finding);
    return withCode(TEXTS[kind][1], PROVIDER_CODE[kind](finding));
  },
};
