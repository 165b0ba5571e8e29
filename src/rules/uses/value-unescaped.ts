import { stringifyExact } from "../../json/text.js";
import { isWrite } from "../../trace/uses/in-use.js";
import type { Rule } from "../rule.js";
import { type FieldCall, type FollowedField, followedFields } from "./followed.js";

/** By a field's name or description, what it is meant to contain. */
const MEANT_FOR = {
  slash: [
    /(^|-)(path|file|file-?name|dir|directory|folder|ref|branch|prefix)s?$/,
    /\bpath\b|[\w>}]\/[\w<{]/i,
  ],
  url: [
    /(^|-)(url|uri|endpoint|route|query-?string|params)$/,
    /\b(query (string|param)|(API|URL|request|endpoint) path|URL-encoded)/i,
  ],
  shell: [
    /(^|-)(command|cmd|script|args|arguments|flags|options|shell)s?$/,
    /\b(shell|command[- ]line|command to)\b/i,
  ],
  replacement: [
    /(^|-)(template|pattern)$/,
    /\$[1&]|\b(regex|regular expression|capture group|back-?reference)/i,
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
        if (trace.scenario === "slash" && keepsSlashesOnPurpose(field)) continue;
        const severity = effect && isWrite(effect, subject.tool) ? "error" : "warning";
        const facts = { before: stringifyExact(sent) };
        yield { path: field.path, trace, severity, variant: use.unescaped, facts };
      }
    }
  },
};

function isMeantFor({ name, description }: FollowedField, what: keyof typeof MEANT_FOR): boolean {
  const [byName, byDescription] = MEANT_FOR[what];
  return byName.test(name) || byDescription.test(description);
}

/** A handler that escapes the other signs, or that takes the value apart at its slash, means it as a path. */
function keepsSlashesOnPurpose(field: FollowedField): boolean {
  const escapes = ({ trace, use, sent, out }: FieldCall) =>
    trace.scenario === "url-punctuation" && use.unescaped === undefined && sent === out;
  return isMeantFor(field, "slash") || field.use !== "forwarded" || field.calls.some(escapes);
}
