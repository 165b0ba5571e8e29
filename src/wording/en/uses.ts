import type { NotSeenReason } from "../../run/uses.js";
import type { FindingOf } from "../facts.js";
import type { RuleTexts } from "../types.js";
import { codeFor, keywordFor } from "../use-fixes.js";
import { count, field, toolsThat } from "./phrases.js";

function sentAndOut(finding: FindingOf<"value-swallowed">): string {
  const { before, after, place } = finding.facts ?? {};
  const out = after ? `went out as ${after} (${place})` : "the call acted as if it were left out";
  return `${field(finding)} was ${before}, and ${out}.`;
}

const UNESCAPED: Record<string, string> = {
  url: "a URL",
  shell: "a shell line",
  replacement: "a replacement pattern",
};
const syntax = ({ variant = "url" }: FindingOf<"value-unescaped">) => UNESCAPED[variant] ?? variant;

export const rules = {
  "field-ignored": {
    summary: "An advertised field is never used. It is an error for a boolean of a tool that writes.",
    why: "The model sets the field and trusts it. A dryRun or a filter that does nothing still gets a successful reply.",
    headline({ variant }, tools) {
      if (variant === "flag") return `${toolsThat(tools, "writes, and ignores", "write, and ignore")} a flag`;
      return variant === "said"
        ? `${toolsThat(tools, "takes", "take")} a field that seems meant to be unused`
        : `${toolsThat(tools, "advertises a field that it never uses", "advertise a field that they never use")}`;
    },
    message: (finding) =>
      `${field(finding)} changed no action and no reply, and the handler's code has no use of it.`,
    fix: () =>
      "Use the field in the handler, or take it out of the schema, so that calls which send it are no longer valid.",
  },
  "field-undeclared": {
    summary: "The handler reads a key that the schema lacks.",
    why: "A model sends only what the schema shows, so the handler never gets this value.",
    headline: (_, tools) => `${toolsThat(tools, "reads", "read")} a key that the schema doesn't have`,
    message: (finding) => `The handler looked for ${field(finding)}, which the schema doesn't list.`,
    fix: () => "Add the field to the schema, or correct its name in the handler.",
  },
  "value-swallowed": {
    summary: 'A valid 0, false or "" is treated as if something else had been sent.',
    why: "The call succeeds, and does something other than what was asked: 0 becomes the default, or a value is not cleared.",
    headline({ variant }, tools) {
      if (variant === "false") return `${toolsThat(tools, "treats", "treat")} false as true`;
      if (variant === "zero-replaced")
        return `${toolsThat(tools, "sends", "send")} another number for a valid 0`;
      return variant === "empty"
        ? `${toolsThat(tools, "leaves", "leave")} "" out of an update, so a value can't be cleared`
        : `${toolsThat(tools, "treats", "treat")} a valid 0 as left out`;
    },
    message: (finding) =>
      finding.variant === "false" && !finding.facts?.after
        ? `${field(finding)} was false, and the call acted exactly as it does for true.`
        : sentAndOut(finding),
    fix: ({ variant, facts }, stack) =>
      variant === "false"
        ? `Use the flag's value, and apply its default only when it is absent${codeFor("fallback", stack)}`
        : `Test whether the field is absent, not whether it is truthy${codeFor(facts?.after ? "fallback" : "presence", stack)} If the value makes no sense here, forbid it in the schema.`,
  },
  "value-clamped": {
    summary: "A valid number or list is cut to a bound that neither the schema nor the description gives.",
    why: "The model asks for 500, gets 100, and takes that for everything.",
    headline: ({ variant }, tools) =>
      `${toolsThat(tools, "cuts", "cut")} ${variant === "list" ? "a list" : "a number"} to a bound that is not advertised`,
    message: (finding) =>
      finding.variant === "list"
        ? `${field(finding)} had ${finding.facts?.before} items, and only ${finding.facts?.after} went out.`
        : sentAndOut(finding),
    fix: ({ variant }, stack) =>
      `Put the bound in the schema, so that a value past it, which is valid today, is rejected${keywordFor(variant === "list" ? "maxItems" : "maximum", stack)}`,
  },
  "value-unescaped": {
    summary:
      "Punctuation in a valid string changes the shape of a URL, a shell line or a replacement. It is an error in a write.",
    why: "A name with / or ? sends a DELETE somewhere else. Models copy such text from pages and files, so it is also a way in for an attacker.",
    headline: (finding, tools) => `${toolsThat(tools, "puts", "put")} text into ${syntax(finding)} unescaped`,
    message: (finding) =>
      `${field(finding)} was ${finding.facts?.before}, and its punctuation was read as part of ${syntax(finding)}.`,
    fix({ variant }, stack) {
      if (variant === "shell") return `Pass the arguments as a list, with no shell${codeFor("shell", stack)}`;
      return variant === "replacement"
        ? `Insert the text literally${codeFor("replacement", stack)}`
        : `Escape the value where it goes into the URL${codeFor("url", stack)} If it is meant to span several segments, escape each one between the slashes, and call it a path in its description. A pattern in the schema works too, but rejects names that are valid today.`;
    },
  },
  "value-garbled": {
    summary: "A valid value goes out as undefined, [object Object], NaN, 1.2e+06 or broken text.",
    why: "The back end gets nonsense for a call that was correct. It may store that, or act on something else.",
    headline: (_, tools) => `${toolsThat(tools, "sends", "send")} broken text for a valid value`,
    message: (finding) =>
      `${field(finding)} was ${finding.facts?.before ?? "left out"}, and went out as the text ${finding.facts?.after}.`,
    fix({ variant }, stack) {
      if (variant === "object")
        return `Send its members one by one, or serialise it${codeFor("json", stack)}`;
      if (variant === "exponent") return `Format the number as an integer${codeFor("integer", stack)}`;
      return variant === "encoding"
        ? "Read and write text as UTF-8 throughout."
        : `Put the value in the action only when it is there${codeFor("presence", stack)} If every call needs it, make it required. If only some do, answer those with isError: true, and say in its description when it is required.`;
    },
  },
} satisfies Partial<RuleTexts>;

/** The argument table, and the depth on the verdict line. */
export const argumentWords = {
  title: "Arguments",
  titleOf: (tool: string) => `Arguments of ${tool}`,
  field: "field",
  advertised: "advertised",
  leftOut: "left out",
  largest: "largest",
  goesTo: "goes to",
  required: "required",
  nothing: "not sent on",
  ignored: "ignored",
  unescaped: "unescaped",
  placeName: (place: string) => place,
  changes: (place?: string) => `changes ${place ?? "the actions"}`,
  notSeen: (reason: string) => `not seen: ${reason}`,
  reasons: {
    "not-run": "no handler ran on it",
    "no-comparison": "no call to compare with",
    "stopped-early": "the handler stopped first",
    "no-change": "nothing changed with it",
    "calls-mixed": "calls couldn't be told apart",
    "too-many-actions": "the handler made too many actions",
    "unknown-protocol": "the back end doesn't speak HTTP",
    "certificate-refused": "the sandbox's certificate was refused",
  } satisfies Record<NotSeenReason, string>,
  followed: (followed: number, all: number) =>
    `${followed} of ${count(all, "field")} followed to ${all === 1 ? "its" : "their"} use`,
  noInside: "no handler's inside was checked",
};
