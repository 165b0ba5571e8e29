import type { Facts, Finding } from "../../run/types.js";
import { oneOf } from "../sentences.js";
import type { RuleTexts } from "../types.js";
import { correctors, listingChange } from "./diff.js";
import { count, field, toolsThat } from "./phrases.js";

const shown = (text: string | undefined) => text || "absent";
const under = (rule: string | undefined) => (rule ? ` (${rule})` : "");
const through = ({ layer }: Finding) => (layer ? ` through ${layer}` : "");

const AGREE = "Make the tool do what was agreed, or have the owners change the contract.";

const BREACHES: Record<string, [string, string]> = {
  "not-rejected": ["lets through what the contract rejects", "let through what the contract rejects"],
  "not-corrected": ["rejects what the contract corrects", "reject what the contract corrects"],
  "wrong-layer": ["is corrected by the wrong layer", "are corrected by the wrong layer"],
  "case-verdict": ["fails an agreed case", "fail agreed cases"],
  "case-authorized": ["authorizes a call that it must refuse", "authorize calls that they must refuse"],
  "in-use": ["uses another default than the agreed one", "use other defaults than the agreed ones"],
  overwritten: ["replaces a value after validation", "replace values after validation"],
  "case-program-error": ["fails by a bug where it must refuse", "fail by bugs where they must refuse"],
  "case-wrote": ["does the work before it refuses", "do the work before they refuse"],
  "case-refusal": ["refuses in other words than a case says", "refuse in other words than their cases say"],
  "case-action-missing": ["lacks an action that a case lists", "lack actions that their cases list"],
  "case-action-body": ["sends another body than a case says", "send other bodies than their cases say"],
  "case-action-extra": ["makes an action that a case rules out", "make actions that their cases rule out"],
  "case-value": ["receives other values than a case says", "receive other values than their cases say"],
};

const difference = oneOf<"baseline-changed">(
  {
    verdict: ({ sample, before, after }, finding) =>
      `${sample} was ${before}${through(finding)}, and is now ${after}.`,
    arguments: ({ sample, before, after }, finding) =>
      `For ${sample}${through(finding)}, ${field(finding)} was ${shown(before)} in the handler, and is now ${shown(after)}.`,
    corrector: ({ sample, before, after }) =>
      `${sample} was corrected by ${correctors(before) || "no layer"}, and now by ${correctors(after) || "no layer"}.`,
    use: ({ sample, before, after }, finding) =>
      `For ${sample}${through(finding)}, what goes out for ${field(finding)} was ${before || "nothing"}, and is now ${after || "nothing"}.`,
    actions: ({ sample, before, after }, finding) =>
      `${sample}${through(finding)} led to ${before || "no action"}, and now leads to ${after || "no action"}.`,
  },
  "A sample behaves differently from its recording.",
);

const REVIEWS: Record<string, (tools: number) => string> = {
  date: () => "the contract's review date has passed",
  layer: () => "a version or option moved since the baseline",
  schema: (tools) => `${toolsThat(tools, "has", "have")} another schema than in the baseline`,
  review: (tools) => `${toolsThat(tools, "has", "have")} changes since the baseline that need a review`,
  safe: (tools) => `${toolsThat(tools, "has", "have")} changes since the baseline that break no caller`,
  "tool-added": (tools) => `${toolsThat(tools, "is", "are")} not in the baseline`,
  "tool-removed": () => "the baseline has tools that the server no longer lists",
  "stale-accept": () => "an accept entry no longer matches a finding",
};

export const rules = {
  "contract-broken": {
    summary:
      "A trace differs from what the contract agrees: its policy, a case, or the layer that may correct.",
    why: "The owners signed for this behaviour, and their callers rely on it.",
    headline: ({ variant = "" }, tools) =>
      toolsThat(
        tools,
        ...(BREACHES[variant] ?? [
          "makes corrections that differ from the agreed ones",
          "make corrections that differ from the agreed ones",
        ]),
      ),
    message: oneOf(
      {
        "not-rejected": ({ sample, rule }, finding) =>
          `${sample} passed validation${through(finding)}, but the contract rejects it for ${field(finding)}${under(rule)}.`,
        "not-corrected": ({ sample, rule }, finding) =>
          `${sample} was rejected${through(finding)}, but the contract corrects ${field(finding)}${under(rule)}.`,
        value: ({ sample, rule, expected, received }, finding) =>
          `For ${sample}${through(finding)}, ${field(finding)} was ${shown(received)} in the handler, and by the contract must be ${shown(expected)}${under(rule)}.`,
        unadvertised: ({ sample, received }, finding) =>
          `For ${sample}${through(finding)}, ${field(finding)} was filled with ${received}, but the contract fills only advertised defaults.`,
        "in-use": ({ sample, rule, expected, received }, finding) =>
          `For ${sample}${through(finding)}, the handler filled ${field(finding)} with ${received}, and by the contract it must be ${expected}${under(rule)}.`,
        overwritten: ({ sample, expected, received }, finding) =>
          `For ${sample}, ${field(finding)} was validated as ${expected}, and went out as ${received}, as it does whatever is sent.`,
        "case-program-error": ({ sample }) =>
          `${sample} must be refused, and ended in a programming error instead.`,
        "case-wrote": ({ sample, action }) =>
          `${sample} must be refused, and gave its error only after ${action}.`,
        "case-refusal": ({ sample, refusal }) =>
          `${sample} ended in an error that does not say "${refusal}".`,
        "case-action-missing": ({ sample, pattern, action }, finding) =>
          `${sample}${through(finding)} must lead to ${pattern}, and ${action ? `led to ${action}` : "did not"}.`,
        "case-action-body": ({ sample, pattern, member, expected, received }, finding) =>
          member
            ? `For ${sample}${through(finding)}, ${member} in the body of ${pattern} was ${shown(received)}, and must be ${expected}.`
            : `For ${sample}${through(finding)}, the body of ${pattern} does not contain ${expected}.`,
        "case-action-extra": ({ sample, action }, finding) =>
          `${sample}${through(finding)} led to ${action}, which its out does not allow.`,
        attested: ({ sample, rule }, finding) =>
          `For ${sample}, the evidence log shows ${field(finding)} not treated as agreed${under(rule)}.`,
        "wrong-layer": ({ sample, layer, agreed }, finding) =>
          `${layer} changed ${field(finding)} in ${sample}, but only ${agreed} may correct.`,
        "case-verdict": ({ sample, expect, outcome }, finding) =>
          `${sample} must be ${expect}, and was ${outcome}${through(finding)}.`,
        "case-authorized": ({ sample }) => `${sample} must be refused, and authorize let it pass.`,
        "case-value": ({ sample, expected, received }, finding) =>
          `For ${sample}${through(finding)}, ${field(finding)} was ${shown(received)} in the handler, and must be ${shown(expected)}.`,
      },
      "A trace differs from the agreed one.",
    ),
    fix: oneOf(
      {
        "wrong-layer": ({ layer }) => `Switch that correction off in ${layer}, or agree another correctedBy.`,
        "case-authorized": () =>
          "Refuse it in authorize. If the handler makes this check, run without --dry-run.",
        "case-verdict": ({ expect, outcome }) =>
          expect === "refused" && outcome === "handled"
            ? "Refuse the call before any write, with isError. If it is the back end that refuses, give that answer under backend."
            : AGREE,
        "case-program-error": () => "Mend the error, and make the check refuse the call in so many words.",
        "case-wrote": () =>
          "Make the check before the write. If a refused call is meant to make this write, list it in the case's out.",
        "case-action-missing": () =>
          `${AGREE} If the handler needs a real answer first, give it under backend.`,
        overwritten: () =>
          "Pass the validated value on. If the handler applies it to the back end's answer, give a longer answer under backend to show that.",
      },
      AGREE,
    ),
  },
  "null-ambiguous": {
    summary:
      "A description says that null clears a field, and the handler gets null when the field is left out too.",
    why: "A call that doesn't mention the field then erases it, or a null never can.",
    headline: (_, tools) => `${toolsThat(tools, "can't", "can't")} tell a left-out field from null`,
    message: (finding) =>
      `The description says that null clears ${field(finding)}, but the handler gets null when it is left out, too.`,
    fix: () =>
      "Keep absence apart from null: drop the null default in zod, read model_fields_set of a pydantic model, or add a flag that clears the field.",
  },
  "baseline-changed": {
    summary:
      "A sample's verdict, final arguments, correcting stage, use or actions differ from the recorded ones, or a change breaks callers.",
    why: "Behaviour can change while the schema stays the same, and then no caller is told.",
    headline: ({ variant }, tools) => {
      if (variant === "tool-removed") return "the baseline has tools that the server no longer lists";
      if (variant === "breaking")
        return `${toolsThat(tools, "has", "have")} changed in a way that breaks callers`;
      return `${toolsThat(tools, "behaves", "behave")} differently from the baseline`;
    },
    message: (finding) => {
      const { variant, path, facts = {} } = finding;
      const { schema, moved, name } = facts;
      if (variant === "tool-removed") return `${name} is in the baseline, and the server no longer lists it.`;
      if (variant === "breaking") return listingChange(facts, path);
      const context = schema === "changed" ? "The schema changed too." : "The schema is the same.";
      return `${difference(finding)} ${context} ${moved ? `Moved: ${moved}.` : "No version or option moved."}`;
    },
    fix: ({ facts }) =>
      `${facts?.moved ? `Look first at what moved (${facts.moved}). ` : ""}Undo the change, or agree it and run with --update-baseline.`,
  },
  "review-due": {
    summary:
      "The review date has passed, an accept entry is stale, or a schema, a description, an annotation, a policy or a layer's version, protocol or options changed since the baseline.",
    why: "The owners signed for one set-up. Samples can't try everything that another might do.",
    headline: ({ variant = "" }, tools) =>
      REVIEWS[variant]?.(tools) ?? `${toolsThat(tools, "has", "have")} another policy than in the baseline`,
    message: oneOf(
      {
        date: ({ review }) => `The contract was to be reviewed by ${review}.`,
        layer: ({ moved }) => `Moved since the baseline: ${moved}.`,
        schema: ({ places }) => `The schema changed at ${places}.`,
        review: (facts, { path }) => listingChange(facts, path),
        safe: (facts, { path }) => listingChange(facts, path),
        "agreed-policy": ({ places }) => `The contract's policy changed at ${places}.`,
        "published-policy": ({ places }) => `The policy that the tool publishes changed at ${places}.`,
        "tool-added": (_, { tool }) => `${tool} is new since the baseline.`,
        "tool-removed": ({ name }) => `${name} is in the baseline, and the server no longer lists it.`,
        "stale-accept": ({ rule }, { path }) =>
          `The accept entry for ${rule}${path ? ` at ${path}` : ""} no longer matches a finding.`,
      },
      "The contract is due for review.",
    ),
    fix: oneOf(
      {
        date: () => "Review the contract with its owners, and set the next date.",
        safe: () => "Record it with --update-baseline.",
        "stale-accept": () => "Remove the entry, so that it can't hide the fault if that comes back.",
      },
      "Review the change with the owners, then run with --update-baseline.",
    ),
  },
} satisfies Partial<RuleTexts>;

export const notices = {
  "baseline-absent": ({ file }: Facts<"file">) =>
    `There is no baseline yet. --update-baseline records one in ${file}.`,
  "baseline-written": ({ file }: Facts<"file">) => `The baseline was recorded in ${file}.`,
  "baseline-not-written": ({ file }: Facts<"file">) => `No sample was sent, so ${file} is left as it is.`,
  "baseline-lacks": (facts: Facts<"count">) =>
    `The baseline has no recording of ${count(Number(facts.count), "trace")}. --update-baseline adds what is new.`,
  "baseline-lacks-uses": (facts: Facts<"count">) =>
    `The baseline has no recording of ${count(Number(facts.count), "use")} that this run saw. --update-baseline adds them.`,
  "uses-not-compared": (facts: Facts<"count">) =>
    `Not compared: ${count(Number(facts.count), "use")} in the baseline that this run could not see.`,
  "contract-narrowed": () => "This run covers only part of the contract.",
  "evidence-joined": ({ file, joined, missing }: Facts<"file" | "joined" | "missing">) =>
    `The supplier's log ${file} attests ${count(Number(joined), "trace")}, whose inside argproof did not see.` +
    (missing === "0" ? "" : ` It has no record of ${missing} more.`),
  "evidence-contradicted": ({ count: amount, sample }: Facts<"count" | "sample">) =>
    `The log contradicts what argproof saw of ${count(Number(amount), "trace")}, such as ${sample}. Those records were not used.`,
};
