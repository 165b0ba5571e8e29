import { stringifyExact } from "../../json/text.js";
import type { Tool } from "../../run/types.js";
import { isWrite } from "../../trace/uses/in-use.js";
import type { Rule } from "../rule.js";
import { type FieldCall, type FollowedField, followedFields } from "./followed.js";

/** By a field's name or description, what it is meant to contain. */
const MEANT_FOR = {
  slash: [
    /(^|-)(path|file|file-?name|dir|directory|folder|ref|branch|prefix)s?$/,
    /\bpath\b|[\w>}]\/[\w<{]|경로/i,
  ],
  url: [
    /(^|-)(url|uri|endpoint|route|query-?string|params)$/,
    /\b(query (string|param)|(API|URL|request|endpoint) path|URL-encoded)/i,
  ],
  shell: [
    /(^|-)(command|cmd|script|args|arguments|flags|options|shell)s?$/,
    /\b(shell|bash|command[- ]line|command to)\b|셸|쉘|명령/i,
  ],
  replacement: [
    /(^|-)(template|pattern)$/,
    /\$[1&]|\b(regex|regular expression|capture group|back-?reference)|정규/i,
  ],
} as const;

export const valueUnescaped: Rule<"value-unescaped"> = {
  id: "value-unescaped",
  severity: "warning",
  *check(subject) {
    for (const field of followedFields(subject)) {
      for (const call of field.calls) {
        const { trace, sent = null, effect, use } = call;
        if (use.unescaped === undefined || isMeantFor(field, use.unescaped)) continue;
        if (toolOffers(use.unescaped, field, subject.tool)) continue;
        if (trace.scenario === "slash" && keepsSlashesOnPurpose(field)) continue;
        const severity = effect && isWrite(effect, subject.tool) ? "error" : "warning";
        const facts = { before: stringifyExact(sent) };
        yield { path: field.path, trace, severity, variant: use.unescaped, facts };
      }
    }
  },
};

function isMeantFor({ name, prose }: FollowedField, what: keyof typeof MEANT_FOR): boolean {
  const [byName, byDescription] = MEANT_FOR[what];
  return byName.test(name) || byDescription.test(prose);
}

/** A tool that replaces by regular expression, or that makes any request from a method and a path. */
function toolOffers(syntax: keyof typeof MEANT_FOR, { name }: FollowedField, tool: Tool): boolean {
  if (syntax === "replacement") return MEANT_FOR.replacement[1].test(tool.description ?? "");
  return syntax === "url" && name === "path" && (tool.fields ?? []).some(({ path }) => path === "/method");
}

/** A handler that escapes the other signs, or that takes the value apart at its slash, means it as a path. */
function keepsSlashesOnPurpose(field: FollowedField): boolean {
  const escapes = ({ trace, use, sent, out }: FieldCall) =>
    trace.scenario === "url-punctuation" && use.unescaped === undefined && sent === out;
  const needsSlash = field.calls.every(
    ({ trace, sent }) => !trace.effects?.length || String(sent).includes("/"),
  );
  return isMeantFor(field, "slash") || field.use !== "forwarded" || needsSlash || field.calls.some(escapes);
}
