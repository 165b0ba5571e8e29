import { type Facts, SERVER_LAYER } from "../../run/types.js";
import type { FactsOf, FindingOf } from "../facts.js";
import type { RuleTexts } from "../types.js";
import { byVariant, type Parts, type Variants } from "../variants.js";
import { count, field } from "./phrases.js";

const layerName = (id = SERVER_LAYER) => (id === SERVER_LAYER ? "the server" : id);

function partsOf(finding: FindingOf<"layers-disagree">): Parts {
  const other = finding.facts?.other === SERVER_LAYER ? "a direct call" : (finding.facts?.other ?? "");
  return { ...finding.facts, layer: layerName(finding.layer), other, field: field(finding) };
}

const inTools = (headline: string, tools: number) => `${headline}, in ${count(tools, "tool")}`;

const disagreements: Variants = {
  fills: {
    headline: ({ layer, other }) => `${layer} fills in values that ${other} doesn't`,
    message: ({ layer, other, field, value }) =>
      `${layer} fills ${field} with ${value}, and ${other} doesn't.`,
  },
  drops: {
    headline: ({ layer, other }) => `${layer} leaves out fields that ${other} passes on`,
    message: ({ layer, other, field, expected }) =>
      `${layer} drops ${field}, and ${other} gives ${expected}.`,
  },
  changes: {
    headline: ({ layer, other }) => `${layer} gives other arguments than ${other}`,
    message: ({ layer, other, field, value, expected }) =>
      `For ${field}, ${layer} gives ${value} and ${other} gives ${expected}.`,
  },
  rounds: {
    headline: ({ layer }) => `${layer} rounds integers past 2^53`,
    message: ({ layer, other, field, value, expected }) =>
      `${layer} rounds ${field} to ${value}, and ${other} keeps ${expected}.`,
  },
  passes: {
    headline: ({ layer, other }) => `samples pass through ${layer} that fail through ${other}`,
    message: ({ layer, other, field }) =>
      `The same sample of ${field} passes through ${layer}, and fails through ${other}.`,
  },
  stops: {
    headline: ({ layer, other }) => `samples fail through ${layer} that pass through ${other}`,
    message: ({ layer, other, field }) =>
      `The same sample of ${field} fails through ${layer}, and passes through ${other}.`,
  },
  checks: {
    headline: ({ layer, other }) => `${layer} rejects invalid values that ${other} leaves to the server`,
    message: ({ layer, other, field }) =>
      `${layer} rejects an invalid value of ${field}, and ${other} passes it on.`,
  },
  format: {
    headline: ({ layer, other }) => `${layer} and ${other} differ on whether "format" is checked`,
    message: ({ layer, other, field }) =>
      `A value of ${field} that misses its format passes only one of ${layer} and ${other}.`,
  },
};

const rewrites: Variants = {
  broken: {
    headline: ({ layer }) => `${layer} shows the model a schema that is not valid`,
    message: ({ layer }) => `${layer} shows the model a schema that is not valid JSON Schema.`,
  },
  hidden: {
    headline: ({ layer }) => `${layer} hides fields from the model`,
    message: ({ layer, field }) => `${layer} does not show the model ${field}.`,
  },
  required: {
    headline: ({ layer }) => `${layer} tells the model that optional fields are required`,
    message: ({ layer, field }) => `${layer} tells the model that ${field} is required.`,
  },
  sealed: {
    headline: ({ layer }) => `${layer} forbids the model keys that the server takes`,
    message: ({ layer, field }) =>
      `The server takes any key in ${field}, and ${layer} tells the model otherwise.`,
  },
  lost: {
    headline: ({ layer }) => `${layer} leaves parts of the schema out`,
    message: ({ layer, field, keyword }) => `${layer} does not show the model "${keyword}" of ${field}.`,
  },
  changed: {
    headline: ({ layer }) => `${layer} shows the model other constraints than the server's`,
    message: ({ layer, field, keyword, before, after }) =>
      `${layer} shows "${keyword}" of ${field} as ${after}, where the server has ${before || "none"}.`,
  },
  opened: {
    headline: ({ layer }) => `${layer} tells the model that unknown keys are allowed`,
    message: ({ layer, field }) =>
      `The schema forbids unknown keys in ${field}, and ${layer} tells the model otherwise.`,
  },
  closed: {
    headline: ({ layer }) => `${layer} adds "additionalProperties": false`,
    message: ({ layer, field }) => `${layer} tells the model that no other key is allowed in ${field}.`,
  },
};

const rewritten = byVariant(rewrites, "changed", partsOf, inTools);

const DISAGREEMENT_FIXES: Record<string, string> = {
  rounds: "Declare an id or another large integer as a string.",
  checks: "Validate on the server: not every host does.",
  format: "Check the format on the server, so that the verdict is the same through every host.",
};

const REWRITE_FIXES: Record<string, string> = {
  required: "Say in the field's description what null means, and what its default is.",
  sealed: "Declare the map as an array of key and value pairs, or list its keys.",
  opened: "Keep rejecting unknown keys on the server, and name the known ones in the error.",
  closed: 'Set "additionalProperties": false on the server too, and enforce it.',
};

function overwrite({ before, after }: FactsOf<"rejection-overwritten">, name: string): string {
  if (before === undefined) return `fills ${name} with ${after}`;
  return after === undefined ? `drops ${name} (${before})` : `turns ${name} from ${before} into ${after}`;
}

export const rules = {
  "rejection-overwritten": {
    summary: "One layer turned a value that another rejects into one that passes.",
    why: "The call succeeds with a value that the model never chose, and the mistake is never reported to it. The same call fails once that layer is swapped.",
    headline: ({ layer, facts }, tools) =>
      `${layerName(layer)} makes values pass that ${layerName(facts?.other)} rejects, in ${count(tools, "tool")}`,
    message(finding) {
      const { layer, facts = {} } = finding;
      const cause = facts.cause ? ` (${facts.cause})` : "";
      return `What ${layerName(facts.other)} rejects passes, because ${layerName(layer)} ${overwrite(facts, field(finding))}${cause}.`;
    },
    fix: ({ facts }) =>
      `Turn ${facts?.cause ?? "the correction"} off, or agree on it: allow it in the contract's policy, and name the layer in correctedBy.`,
  },
  "layers-disagree": {
    summary: "Two layers give the same sample different final arguments or verdicts.",
    why: "A call that works today fails, or does something else, once the host or validator is swapped or upgraded.",
    ...byVariant(disagreements, "changes", partsOf, inTools),
    fix: ({ variant = "" }) =>
      DISAGREEMENT_FIXES[variant] ??
      "Let the server alone fill, convert and reject, so that the result doesn't depend on the layer before it.",
  },
  "schema-rewritten": {
    summary: "A host shows the model another schema than the server's.",
    why: "The model follows the schema that it is shown, and the server judges by its own.",
    headline: rewritten.headline,
    message(finding) {
      const others = Number(finding.facts?.others ?? 0);
      return rewritten.message(finding) + (others > 0 ? ` It makes ${count(others, "more change")}.` : "");
    },
    fix: ({ variant = "" }) =>
      `${REWRITE_FIXES[variant] ?? "Repeat in the tool's description what the model must know, or change the host's settings."}\nThe JSON report has the shown schema, under the layer's shownSchemas.`,
  },
} satisfies Partial<RuleTexts>;

export const notices = {
  "layer-failed": ({ layer, sample, detail }: Facts<"layer" | "sample" | "detail">) =>
    `${layer} gave no verdict on ${sample}. ${detail}`,
};
