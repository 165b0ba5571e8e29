// What each provider refuses. None of it was tried against a live API, and what no source confirms is left out.

import { InputError } from "../../common/errors.js";
import { didYouMean } from "../../json/nearest.js";
import type { Provenance, Restriction } from "./providers/restriction.js";

const from = (evidence: Provenance["evidence"], source: string, date = "2027-01-02"): Provenance => ({
  evidence,
  source,
  date,
});
const reported = (source: string) => from("reported", source);

const OPENAI = from("copied", "https://developers.openai.com/api/docs/guides/structured-outputs");
const OPENAI_TYPES = from("read", "openai 6.49.0, resources/shared.d.ts");
const OPENAI_TRANSFORM = from("read", "openai 6.49.0, lib/transform.js and helpers/standard-schema.js");
const ANTHROPIC_TYPES = from("read", "@anthropic-ai/sdk 1.25.0, resources/beta/agents/agents.d.ts");
const ANTHROPIC = from("copied", "https://code.claude.com/docs/en/mcp");
const STRICT_RULES = "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules";
const ANTHROPIC_STRICT = from("read", STRICT_RULES);
const ANTHROPIC_LIMITS = from("copied", STRICT_RULES);
const GEMINI = from("read", "@google/genai 2.32.0, dist/genai.d.ts");
const VSCODE = from(
  "read",
  "https://github.com/microsoft/vscode/blob/1e35be9c32be/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts",
);

const words = (text: string) => text.trim().split(/\s+/);

const COMMON_FORMATS = words("date-time time date duration email hostname ipv4 ipv6 uuid");

const openaiStrict: Restriction[] = [
  { kind: "tool-name", pattern: /^[a-zA-Z0-9_-]{1,64}$/, ...OPENAI_TYPES },
  { kind: "root-keyword", keywords: ["anyOf"], ...OPENAI },
  { kind: "optional-field", ...OPENAI },
  { kind: "open-object", ...OPENAI },
  {
    kind: "keyword",
    keywords: words("allOf not if then else dependentRequired dependentSchemas"),
    ...OPENAI,
  },
  {
    kind: "keyword",
    keywords:
      words(`oneOf $anchor $dynamicAnchor $dynamicRef $recursiveAnchor $recursiveRef contains minContains
      maxContains contentEncoding contentMediaType contentSchema dependencies minProperties maxProperties
      patternProperties propertyNames prefixItems additionalItems unevaluatedItems unevaluatedProperties uniqueItems`),
    ...OPENAI_TRANSFORM,
  },
  { kind: "tuple", ...OPENAI_TRANSFORM },
  { kind: "no-items", visits: words("properties items anyOf $defs definitions"), ...OPENAI_TRANSFORM },
  { kind: "external-ref", ...OPENAI_TRANSFORM },
  { kind: "format", known: COMMON_FORMATS, ...OPENAI },
  { kind: "size", of: "fields", max: 5000, ...OPENAI },
  { kind: "size", of: "levels", max: 10, ...OPENAI },
  { kind: "size", of: "enum-values", max: 1000, ...OPENAI },
  { kind: "size", of: "characters", max: 120_000, ...OPENAI },
  { kind: "size", of: "long-enum-characters", max: 15_000, ...OPENAI },
  { kind: "pattern", features: ["look-around"], ...reported("https://github.com/Dokploy/mcp/issues/45") },
];

const anthropic: Restriction[] = [
  { kind: "tool-name", pattern: /^[a-zA-Z0-9_-]{1,128}$/, ...ANTHROPIC_TYPES },
  { kind: "meta-schema", ...ANTHROPIC },
  { kind: "field-name", pattern: /^[a-zA-Z0-9_.-]{1,64}$/, ...ANTHROPIC },
  { kind: "root-keyword", keywords: words("anyOf oneOf allOf"), ...ANTHROPIC },
  { kind: "tuple", ...reported("https://github.com/hyperdxio/hyperdx/pull/2925") },
];

const anthropicStrict: Restriction[] = [
  ...anthropic,
  { kind: "open-object", ...ANTHROPIC_STRICT },
  { kind: "empty-object", ...ANTHROPIC_STRICT },
  {
    kind: "keyword",
    keywords:
      words(`oneOf not minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
      maxItems uniqueItems contains minContains maxContains`),
    ...ANTHROPIC_STRICT,
  },
  { kind: "min-items", max: 1, ...ANTHROPIC_STRICT },
  { kind: "enum-member", types: words("string number boolean null"), ...ANTHROPIC_STRICT },
  { kind: "format", known: [...COMMON_FORMATS, "uri"], ...ANTHROPIC_STRICT },
  { kind: "pattern", features: ["look-around", "back-reference", "word-boundary"], ...ANTHROPIC_STRICT },
  { kind: "recursion", ...ANTHROPIC_STRICT },
  { kind: "external-ref", ...ANTHROPIC_STRICT },
  { kind: "anyof-siblings", ...ANTHROPIC_STRICT },
  { kind: "allof-members", ...ANTHROPIC_STRICT },
  { kind: "request-size", of: "tools", max: 20, ...ANTHROPIC_LIMITS },
  { kind: "request-size", of: "optional-fields", max: 24, ...ANTHROPIC_LIMITS },
  { kind: "request-size", of: "union-fields", max: 16, ...ANTHROPIC_LIMITS },
];

/** For a declaration's `parameters`. No keyword list is published for `parametersJsonSchema`. */
const gemini: Restriction[] = [
  { kind: "tool-name", pattern: /^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$/, ...GEMINI },
  { kind: "field-name", pattern: /^[a-zA-Z_][a-zA-Z0-9_]{0,63}$/, ...GEMINI },
  { kind: "type-list", ...GEMINI },
  { kind: "tuple", ...GEMINI },
  { kind: "enum-member", types: ["string"], ...GEMINI },
  {
    // The list is the package's. That another keyword fails the request is known from reports only.
    kind: "unknown-keyword",
    known:
      words(`type format title description nullable enum default example items minItems maxItems properties
      required minProperties maxProperties minLength maxLength pattern minimum maximum anyOf propertyOrdering`),
    ...reported("https://github.com/promptfoo/promptfoo/issues/6902"),
  },
];

const vscode: Restriction[] = [
  { kind: "meta-schema", dialect: 7, ...VSCODE },
  {
    kind: "no-items",
    visits: words(
      "properties items dependencies patternProperties additionalProperties anyOf allOf oneOf not if then else contains",
    ),
    ...VSCODE,
  },
  { kind: "root-keyword-removed", keywords: words("oneOf anyOf allOf not if then else"), ...VSCODE },
  {
    kind: "request-size",
    of: "tools",
    max: 128,
    ...reported("https://www.mcpbundles.com/guides/how-many-tools"),
  },
];

export const PROFILES: Record<string, Restriction[]> = {
  "openai-strict": openaiStrict,
  anthropic,
  "anthropic-strict": anthropicStrict,
  gemini,
  vscode,
};

export const PROFILE_NAMES = Object.keys(PROFILES);

export function checkProfileNames(names: readonly string[]): void {
  const unknown = names.find((name) => !PROFILE_NAMES.includes(name));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, PROFILE_NAMES);
  throw new InputError(`There is no profile "${unknown}".${hint} Choose from ${PROFILE_NAMES.join(", ")}.`);
}
