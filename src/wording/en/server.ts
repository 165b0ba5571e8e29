import type { Finding } from "../../run/types.js";
import type { FindingOf } from "../facts.js";
import { fixFor } from "../fixes.js";
import type { Remedy } from "../remedy.js";
import type { RuleTexts } from "../types.js";
import { keywordFor } from "../use-fixes.js";
import { count, field, toolsThat } from "./phrases.js";

const PARSES_TEXT = "The mcp package parses JSON text for any parameter that is not annotated plain str.";
const TO_TAKE_QUOTED = 'With the policy onQuoted: "convert", enforce and guard take "false" as false.';
const OR_ACCEPT = "If it is meant, say so in the description, and accept the finding in argproof.yaml.";

/** Follows a rule's own fix. */
export function offer({ by, policy }: Remedy): string {
  if (by === "enforce")
    return `Or mend all tools with one line: enforce(server${policy ? `, { ${policy} }` : ""}), from argproof.`;
  return `Or leave the server as it is, and start it behind argproof guard${policy ? `, with ${policy} in the contract's policy` : ""}.`;
}

export const unvalidated = {
  headline: (tools: number) => `${toolsThat(tools, "takes", "take")} arguments that don't fit the schema`,
  fix: {
    enforce:
      'Check every call against its schema, in one place: import { enforce } from "argproof", and call enforce(server) before connect. Calls with a wrong type or an unknown key, which pass today, are then rejected. To go on taking "10" for 10, give it { onQuoted: "convert" }.',
    guard:
      "Check every call against its schema before the handler acts, and answer a bad one with isError: true. Or leave the server as it is, and start it as argproof guard -- COMMAND. Calls with a wrong type or an unknown key, which pass today, are then rejected.",
  },
};

/** "2 tools drop…", or "vercel drops… in 2 tools" where a layer did it. */
function who({ layer }: Finding, tools: number, singular: string, plural: string, what: string): string {
  return layer
    ? `${layer} ${singular} ${what}, in ${count(tools, "tool")}`
    : `${toolsThat(tools, singular, plural)} ${what}`;
}

/** What happened to a value. A change that was only inferred is told by the evidence for it. */
function became(finding: FindingOf<"valid-changed">): string {
  const { before, after, shownBy, place } = finding.facts ?? {};
  const was = `${field(finding)} was ${before ?? "left out"}, and`;
  if (shownBy === "action")
    return `${was} ${after ? `went out as ${after}${place ? ` (${place})` : ""}` : "the action went out without it"}`;
  if (shownBy) return `${was} the server acted exactly as it does ${after ? `for ${after}` : "without it"}`;
  return `${was} ${after === undefined ? "was dropped" : `became ${after}`}`;
}

function broke(finding: FindingOf<"invalid-succeeded">): string {
  const { value, constraint } = finding.facts ?? {};
  return `${field(finding)} ${constraint}, and was ${value ?? "left out"}`;
}

function howAccepted({ variant, facts = {} }: FindingOf<"invalid-accepted">): string {
  if (variant === "validator") return "the validator passed it. Any later check was not seen";
  if (facts.shownBy === undefined) return "it was let through";
  if (facts.as !== undefined) return `it went out as the text ${facts.as}`;
  return facts.value === undefined ? "the action went out without it" : "it went out unchanged";
}

const inLayer = ({ layer }: Finding) =>
  `Turn this off in ${layer}, or agree it in the contract, under policy and correctedBy.`;

export const rules = {
  "invalid-accepted": {
    summary: "A value that breaks the advertised schema was handled as it was.",
    why: "The model and the host trust the schema. A handler that trusts it too acts on values that nobody checked.",
    headline({ variant }, tools) {
      if (variant === "format") return `${toolsThat(tools, "takes", "take")} text that misses its format`;
      return variant === "validator"
        ? `${toolsThat(tools, "has a validator that passes", "have validators that pass")} values that the schema forbids`
        : `${toolsThat(tools, "handles", "handle")} values that the schema forbids`;
    },
    message: (finding) => `${broke(finding)}, yet ${howAccepted(finding)}.`,
    fix: (finding, stack) =>
      finding.variant === "format"
        ? "A format is only a hint unless it is checked. Check it, or add a pattern. Other text, which is valid today, is then rejected."
        : fixFor(finding, stack, {
            "low-level": "The low-level Server checks nothing. Validate before the handler acts.",
            "python-low-level": "Leave validate_input on in @server.call_tool().",
            zod: "Put the constraint in the zod type itself. One given in .meta() is advertised, but not checked.",
            pydantic:
              "Put the constraint in Field(…) itself. One in json_schema_extra is advertised, but not checked.",
            other: "Validate against the advertised schema before the handler acts.",
          }),
  },
  "invalid-succeeded": {
    summary:
      "With only the reply as evidence, a value that breaks the advertised schema got a result without isError.",
    why: "Either the server acted on the bad value, or it refused in a way that hosts take for a success.",
    headline: ({ variant }, tools) =>
      variant === "taken"
        ? `${toolsThat(tools, "takes", "take")} values that the schema forbids`
        : `${toolsThat(tools, "answers", "answer")} values that the schema forbids without isError`,
    message: (finding) =>
      finding.variant === "taken"
        ? `${broke(finding)}, yet the reply was that of a valid call.`
        : `${broke(finding)}. The value was either taken, or refused without isError.`,
    fix: ({ variant }) =>
      variant === "taken"
        ? "Validate against the advertised schema first, and answer with isError: true."
        : "If it was taken, validate against the advertised schema first. If it was refused, add isError: true to that result.",
  },
  "invalid-replaced": {
    summary: "A bad value was silently swapped for a good one.",
    why: "The model never learns of its mistake, and takes the result for an answer to what it asked.",
    headline: (finding, tools) =>
      who(finding, tools, "swaps", "swap", "a bad value for a good one, silently"),
    message: (finding) => `${became(finding)}.`,
    fix: (finding, stack) =>
      fixFor(finding, stack, {
        layer: inLayer(finding),
        zod: "Remove the .catch() or the clamp. .default() fills a missing value, and still rejects a bad one.",
        valibot:
          "Remove v.fallback(). v.optional(schema, value) fills a missing value, and still rejects a bad one.",
        pydantic:
          "pydantic takes a number for a date or a duration: refuse it in a BeforeValidator, or in fastmcp set strict_input_validation=True. Your own validators should raise ValueError, not return another value.",
        other: "Reject the value with isError: true, in place of a fallback or a clamp.",
      }),
  },
  "meaning-changed": {
    summary:
      'A conversion changed what was meant: "false" to true, null to 0, or a valid string parsed into another type.',
    why: 'Some hosts quote every value. Under truthiness, force: "false" is true, and things get deleted.',
    headline: (finding, tools) =>
      finding.variant === "parsed"
        ? who(finding, tools, "parses", "parse", "a valid string into another type")
        : who(finding, tools, "converts", "convert", "a value into one that means something else"),
    message: (finding) => `${became(finding)}.`,
    fix: (finding, stack) =>
      finding.variant === "parsed"
        ? fixFor(finding, stack, {
            pydantic: `${PARSES_TEXT} Annotate it so.`,
            other:
              "Pass a string on as it is where the schema allows a string. Parse JSON text only for a field that can't be one. Callers that send JSON text in place of an object there must then send the object.",
          })
        : fixFor(finding, stack, {
            layer: inLayer(finding),
            zod: `Remove z.coerce, so that a value of the wrong type is rejected. ${TO_TAKE_QUOTED}`,
            pydantic:
              "Use StrictBool, and for a number a BeforeValidator that refuses bool and str (StrictInt also refuses 10.0). In fastmcp, set strict_input_validation=True.",
            other: `Check the type before use, and reject a wrong one with isError: true. ${TO_TAKE_QUOTED}`,
          }),
  },
  "value-converted": {
    summary: 'A correction kept the meaning, but is not advertised: "10" to 10, or null taken as omitted.',
    why: "Callers come to depend on it unawares, and break when the SDK, the validator or the host changes.",
    headline(finding, tools) {
      if (finding.variant === "taken-as-omitted")
        return who(finding, tools, "takes", "take", 'null or "" as omitted, without saying so');
      if (finding.variant === "normalised")
        return who(finding, tools, "normalises", "normalise", "text that the schema forbids");
      if (finding.variant === "renamed")
        return who(finding, tools, "takes", "take", "a key under a name that is not advertised");
      return who(finding, tools, "converts", "convert", "values of the wrong type, without saying so");
    },
    message: (finding) =>
      finding.variant === "renamed" && !finding.facts?.shownBy
        ? `${field(finding)} was passed on under another name.`
        : `${became(finding)}.`,
    fix: (finding, stack) =>
      finding.layer
        ? inLayer(finding)
        : `${fixFor(finding, stack, {
            zod: "Remove the z.coerce, z.preprocess or .catch().",
            pydantic: "Use strict types, or in fastmcp strict_input_validation=True.",
            other: "Reject the value with isError: true.",
          })} Callers that rely on the correction then fail; to keep it, agree it under policy in argproof.yaml.`,
  },
  "valid-changed": {
    summary:
      "A valid value arrived different. It is a note for a trim, a rounded integer past 2^53, or a key that the server renames.",
    why: "The schema doesn't show a trim or a transform, so the caller can't know what the handler acts on.",
    headline(finding, tools) {
      if (finding.variant === "rounded") return who(finding, tools, "rounds", "round", "integers past 2^53");
      if (finding.variant === "trimmed") return who(finding, tools, "trims", "trim", "valid strings");
      if (finding.variant === "renamed")
        return who(finding, tools, "renames", "rename", "keys on the way in");
      return who(finding, tools, "changes", "change", "valid values on the way in");
    },
    message: (finding) =>
      finding.facts?.to ? `${field(finding)} was renamed to ${finding.facts.to}.` : `${became(finding)}.`,
    fix: (finding, stack) =>
      finding.variant === "rounded"
        ? "Advertise a maximum below 2^53, which rejects larger values. Take an id that may be larger as a string, which changes the calls."
        : finding.variant === "offset"
          ? "Keep the time's offset, or convert the time to UTC before you drop it."
          : fixFor(finding, stack, {
              layer: inLayer(finding),
              zod: `Remove the .trim() or .transform(), so that the value arrives as it was sent. ${OR_ACCEPT}`,
              other: `Use the value as it was sent. ${OR_ACCEPT}`,
            }),
  },
  "valid-rejected": {
    summary: "The server has a constraint that the schema doesn't show.",
    why: "A model that follows the schema exactly still fails, and can only guess at the repair.",
    headline({ variant }, tools) {
      const rejects = toolsThat(tools, "rejects", "reject");
      if (variant === "optional") return `${rejects} a call that leaves out an optional field`;
      if (variant === "no-arguments") return `${rejects} a call that leaves out its arguments`;
      if (variant === "non-ascii") return `${toolsThat(tools, "fails", "fail")} on text that is not ASCII`;
      return variant === "unknown-key"
        ? `${rejects} unknown keys that the schema allows`
        : `${rejects} calls that the schema allows`;
    },
    message: (finding) =>
      finding.variant === "optional"
        ? `${field(finding)} is optional in the schema, and without it the call got an error that names it.`
        : finding.facts?.before
          ? `${field(finding)} was ${finding.facts.before}, which the schema allows, and the handler failed before any action.`
          : `The schema allows ${finding.path ? `this value of ${field(finding)}` : "this call"}, and the server rejected it.`,
    fix(finding, stack) {
      if (finding.variant === "no-arguments")
        return "Treat a missing arguments member as {}. McpServer does from @modelcontextprotocol/sdk 1.32.0 on.";
      if (finding.variant === "non-ascii")
        return "Read and write text as UTF-8, and encode it for a header. If only ASCII will do, say so in a pattern.";
      if (finding.variant === "optional")
        return 'If it is always needed, list it under "required". If only sometimes, say when in its description, as in "Required unless filename is given".';
      if (finding.variant === "unknown-key") return 'Advertise "additionalProperties": false.';
      return fixFor(finding, stack, {
        pydantic: `Put the constraint in Field(…), so that it is advertised. ${PARSES_TEXT} StrictInt refuses 10.0, which JSON Schema calls an integer.`,
        zod: "A .refine() or a check inside .transform() is not advertised. Use .min(), .regex() or z.enum() where one fits. Otherwise state the rule in .describe(), give the tool an example that keeps it, and accept the finding in argproof.yaml.",
        other:
          "Put the constraint in the schema where a keyword fits. Otherwise state it in the description, and accept the finding in argproof.yaml.",
      });
    },
  },
  "key-dropped": {
    summary:
      "An unknown key vanished. It is an error where that was seen to turn a harmless call into a write.",
    why: "Models misspell keys. With dry_run dropped, dryRun takes its default, and the call succeeds for real.",
    headline: (finding, tools) =>
      finding.variant === "writes"
        ? who(finding, tools, "drops", "drop", "a misspelled key, which turns a harmless call into a write")
        : finding.layer
          ? who(finding, tools, "drops", "drop", "unknown keys")
          : toolsThat(tools, "ignores keys it doesn't know", "ignore keys they don't know"),
    message(finding) {
      const dropped = finding.facts?.shownBy ? became(finding) : `${field(finding)} was silently dropped`;
      return finding.variant === "writes"
        ? `${dropped}. The call wrote, and with the key spelled rightly it does not.`
        : `${dropped}.`;
    },
    fix: (finding, stack) =>
      fixFor(finding, stack, {
        layer: inLayer(finding),
        fastmcp:
          "Make parameters strict, at every depth: z.strictObject({…}) in zod 4, .strict() in zod 3, v.strictObject({…}) in valibot.",
        argproof: 'Set onUnknownKey: "reject".',
        zod4: "Give registerTool z.strictObject({…}) itself, at every depth. A shape is never strict.",
        zod3: "Give registerTool z.object({…}).strict() itself, at every depth (SDK 1.22 or later). A shape, as server.tool() takes, is never strict.",
        valibot: "Use v.strictObject({…}), at every depth.",
        arktype: 'Add "+": "reject" to the type, at every depth.',
        "python-fastmcp":
          'Give each model model_config = ConfigDict(extra="forbid"). For top-level keys in the mcp package, set ArgModelBase.model_config["extra"] = "forbid" before the tools are defined; import it from mcp.server.fastmcp.utilities.func_metadata.',
        other:
          'Advertise "additionalProperties": false, and reject unknown keys: z.strictObject({…}) in zod 4, .strict() in zod 3.',
      }) + (finding.layer ? "" : " Calls with an unknown key, which pass today, are then rejected."),
  },
  "default-differs": {
    summary: "The value filled in is not the advertised default.",
    why: "A model leaves a field out because it wants the default that it read, and gets another.",
    headline: (finding, tools) =>
      who(finding, tools, "fills in", "fill in", "a default that differs from the advertised one"),
    message: (finding) =>
      `${became(finding)}. The ${finding.variant === "prose" ? "description's" : "advertised"} default is ${finding.facts?.default}.`,
    fix: (finding, stack) =>
      finding.facts?.shownBy
        ? "Make the handler's default and the advertised one the same. Best, declare it once in the schema, and have the handler use the validated arguments."
        : fixFor(finding, stack, {
            layer: inLayer(finding),
            zod: "State the default once, in .default(), and not again in .meta() or a transform.",
            other: "Make the schema and the check from one declaration, so that the default is stated once.",
          }),
  },
  "default-not-applied": {
    summary: "A default is advertised, and the handler got nothing.",
    why: "In JSON Schema, default is only an annotation. Unless the handler applies it, nothing does.",
    headline: (_, tools) => `${toolsThat(tools, "advertises", "advertise")} a default that is not filled in`,
    message: (finding) =>
      `${field(finding)} has the default ${finding.facts?.default}, and the handler got nothing.`,
    fix: (finding, stack) =>
      fixFor(finding, stack, {
        zod: "Use .default(value) last. For an object whose fields have defaults, use .prefault({}) in zod 4.",
        "python-low-level": "Apply it in the handler, as in arguments.get(name, default).",
        other: "Apply it in the handler.",
      }),
  },
  "default-hidden": {
    summary: "A value was filled in, and none is advertised.",
    why: "The model can't know what leaving the field out does.",
    headline: (finding, tools) =>
      who(finding, tools, "fills in", "fill in", "values that the schema doesn't show"),
    message: (finding) => `${became(finding)}.`,
    fix: (finding, stack) =>
      finding.facts?.shownBy
        ? `Move the default from the handler into the schema${keywordFor("default", stack)}`
        : fixFor(finding, stack, {
            layer: inLayer(finding),
            zod: "Use .default(value), which is advertised, in place of a transform or z.coerce.",
            pydantic:
              "A default_factory is not advertised. Give a plain default, or add it in json_schema_extra.",
            other: 'Advertise the value as the field\'s "default".',
          }),
  },
  "server-crashed": {
    summary: "A sample ended the server. The audit restarts it and goes on.",
    why: "One slip of a model takes every tool of the server away for the rest of the conversation.",
    headline: (_, tools) => `${toolsThat(tools, "lets", "let")} a call end the server`,
    message: () => "The server's process or connection ended on this call.",
    fix: () =>
      "Validate before use, and catch what is thrown later, in a callback or a promise that nothing awaits.",
  },
  "no-answer": {
    summary: "A sample hung the server, or was never answered. The audit restarts it and goes on.",
    why: "The host waits until its own timeout, and the model learns nothing.",
    headline: (_, tools) => `${toolsThat(tools, "leaves", "leave")} a call unanswered`,
    message: () => "No answer came within the timeout.",
    fix: () => "Answer every call, with isError: true if need be. If the tool is only slow, raise --timeout.",
  },
  "wrong-error-channel": {
    summary: "Bad arguments got a JSON-RPC error, where the specification asks for a result with isError.",
    why: "Hosts show an isError result to the model, which can then repair its call. A JSON-RPC error may never get there.",
    headline: (_, tools) => `${toolsThat(tools, "answers", "answer")} bad arguments with a JSON-RPC error`,
    message: () => "Bad arguments got a JSON-RPC error.",
    fix: (finding, stack) =>
      fixFor(finding, stack, {
        fastmcp: "fastmcp itself throws this error, before your code runs. McpServer answers with isError.",
        sdk1: "Update @modelcontextprotocol/sdk to 1.21.0 or later, which answers with isError.",
        other: "Catch the validation error, and return { content: […], isError: true }.",
      }),
  },
} satisfies Partial<RuleTexts>;
