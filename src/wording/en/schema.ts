import type { Facts, Finding } from "../../run/types.js";
import { fixWithCode } from "../schema-fixes.js";
import type { RuleTexts } from "../types.js";
import { count, toolsThat } from "./phrases.js";
import { providerUnsupported } from "./providers.js";

const schemaLocation = ({ schemaPath }: Finding) => schemaPath || "the schema";
const field = (finding: Finding) => finding.path?.slice(1) ?? schemaLocation(finding);
const have = (tools: number, what: string) => `${toolsThat(tools, "has", "have")} ${what}`;

const HEADER_FAULTS: Record<string, string> = {
  unreachable: 'is not on a field that "properties" alone lead to',
  token: "is not a valid HTTP header name",
  type: "is on a field that is not a string, an integer or a boolean",
  duplicate: "is used twice, ignoring case",
  range: "is on an integer whose bounds pass 2^53",
};

const NAME_FAULTS: Record<string, string> = {
  length: "is not 1 to 128 characters long",
  characters: 'has characters other than ASCII letters, digits, "_", "-" and "."',
  duplicate: "is listed more than once",
};

const SIGNS_OF_PARAMETERS: Record<string, (detail?: string) => string> = {
  required: (names) => `it requires ${names}`,
  prose: (name) => `the tool's description documents ${name}`,
  rejected: () => "a call with none was rejected",
  filled: (name) => `the handler got ${name}`,
};

export const rules = {
  "schema-invalid": {
    summary: "The input schema is not valid JSON Schema in its own dialect.",
    why: "Hosts drop such a tool or fail the whole request, and no value can be judged against it.",
    headline: (_, tools) => have(tools, "an invalid schema"),
    message: (finding) => `${schemaLocation(finding)} ${finding.facts?.detail}.`,
    fix: fixWithCode("Correct that keyword, or generate the schema."),
  },
  "ref-unresolved": {
    summary: "A $ref leads to nothing inside the schema.",
    why: "A client gets the schema alone and must not fetch a $ref, so neither it nor the model knows the field.",
    headline: ({ variant }, tools) =>
      have(tools, variant === "external" ? "a $ref to another document" : "a $ref that leads nowhere"),
    message: (finding) => `${field(finding)} refers to ${finding.facts?.ref}, which is not in the schema.`,
    fix: fixWithCode("Put the definition in the schema itself."),
  },
  "default-invalid": {
    summary: "A default breaks the schema that it belongs to.",
    why: "A host that fills defaults, or a model that copies one, sends a value that the schema refuses.",
    headline: ({ variant }, tools) =>
      have(
        tools,
        variant === "null"
          ? "a null default where null is not allowed"
          : "a default that breaks its own schema",
      ),
    message: (finding) =>
      `${field(finding)} defaults to ${finding.facts?.value}, but ${finding.facts?.detail}.`,
    fix: fixWithCode((finding) =>
      finding.variant === "null"
        ? "Drop the default, or allow null."
        : "Choose a default that the field allows, or drop it.",
    ),
  },
  "default-required": {
    summary: "A field is required, and has a default too.",
    why: "A validator that fills defaults accepts a call without it, and one that doesn't rejects the same call.",
    headline: (_, tools) => `${toolsThat(tools, "requires", "require")} a field that has a default`,
    message: (finding) => `${field(finding)} is required, yet defaults to ${finding.facts?.value}.`,
    fix: fixWithCode(
      'If the handler applies the default, take the field out of "required". If not, drop the default. In zod, list the input side, and use .default() in place of .catch().',
    ),
  },
  "root-not-object": {
    summary: 'The root of the input schema is not "type": "object".',
    why: "MCP demands it, and the SDK's clients refuse the server's whole tool list over one such tool.",
    headline: (_, tools) => have(tools, 'a root that is not "type": "object"'),
    message: ({ facts }) =>
      `The root has ${facts?.type ? `"type": ${facts.type}` : 'no "type"'}, where MCP demands "object".`,
    fix: fixWithCode("Make the root an object, and put anything else in a field of it."),
  },
  "header-invalid": {
    summary: "An x-mcp-header annotation breaks the protocol's rules for it.",
    why: "An HTTP client must leave such a tool out of the list.",
    headline: ({ variant = "" }, tools) => have(tools, `an x-mcp-header that ${HEADER_FAULTS[variant]}`),
    message: (finding) =>
      `The x-mcp-header ${finding.facts?.header} of ${field(finding)} ${HEADER_FAULTS[finding.variant ?? ""]}.`,
    fix: fixWithCode(
      "Give each header its own plain name, on a string, safe integer or boolean outside any array, union or $ref.",
    ),
  },
  "name-invalid": {
    summary: "A tool's name is not one that MCP recommends, or is not unique.",
    why: "Hosts pass the name on to providers, which refuse unusual ones. Of two tools with one name, only one can be called.",
    headline: ({ variant = "" }, tools) => have(tools, `a name that ${NAME_FAULTS[variant]}`),
    message: ({ tool, variant = "" }) => `The name ${JSON.stringify(tool)} ${NAME_FAULTS[variant]}.`,
    fix: fixWithCode('Rename the tool. "title" is the name for people.'),
  },
  "schema-empty": {
    summary: "The schema lists no parameters, yet the tool takes some.",
    why: "The model has to guess the names. SDK 1.x lists a union, or a zod 3 object with a refinement, as empty.",
    headline: (_, tools) =>
      `${toolsThat(tools, "lists", "list")} no parameters, yet ${tools === 1 ? "takes" : "take"} some`,
    message: ({ variant = "", facts }) =>
      `The schema lists no parameters, but ${SIGNS_OF_PARAMETERS[variant]?.(facts?.names)}.`,
    fix: fixWithCode(
      "Register a plain object, with no union, refinement or transform around it, and check rules across fields in the handler.",
    ),
  },
  "default-contradicts-prose": {
    summary: "The description states one default, and the schema another.",
    why: "The model leaves the field out expecting one value, and the handler gets the other.",
    headline: (_, tools) =>
      `${toolsThat(tools, "describes", "describe")} a default that differs from the schema's`,
    message: (finding) =>
      `${field(finding)} defaults to ${finding.facts?.value}, but its description says ${finding.facts?.stated}.`,
    fix: fixWithCode("State the default once, in the schema."),
  },
  "array-without-items": {
    summary: "An array doesn't say what its items are.",
    why: "The model has to guess, and VS Code fails the whole request over one such array.",
    headline: (_, tools) => have(tools, 'an array with no "items"'),
    message: (finding) => `${field(finding)} is an array with no "items".`,
    fix: fixWithCode('Give the items a schema. "items": {} says that anything goes.'),
  },
  "bound-too-large": {
    summary: "An integer has a bound past 2^53, as a 64-bit type gives it.",
    why: 'A JavaScript host rounds the bound, and Anthropic\'s API is reported to fail the whole request with "int too big to convert".',
    headline: (_, tools) => have(tools, "an integer bound past 2^53"),
    message: (finding) =>
      `${field(finding)} has the ${finding.facts?.keyword} ${finding.facts?.value}, which is past 2^53.`,
    fix: fixWithCode("Narrow the bound or drop it. Take larger values as strings."),
  },
  "default-only-in-prose": {
    summary: "The description states a default that the schema lacks.",
    why: "Forms, validators and audits can't see it, and nothing keeps it in step with the code.",
    headline: (_, tools) => `${toolsThat(tools, "states", "state")} a default only in prose`,
    message: (finding) =>
      `${field(finding)} is described as defaulting to ${finding.facts?.stated}, but has no "default".`,
    fix: fixWithCode("Declare it."),
  },
  "enum-in-prose": {
    summary: "The description lists the choices, and the schema takes any string.",
    why: "A provider can restrict the model to an enum, and a validator can refuse what is not in it. Prose does neither.",
    headline: (_, tools) => `${toolsThat(tools, "lists", "list")} choices only in prose`,
    message: (finding) =>
      `${field(finding)} is described as one of ${finding.facts?.choices}, but has no "enum".`,
    fix: fixWithCode(
      "If these are all the choices, declare them. Other text, which is valid today, is then rejected.",
    ),
  },
  "description-missing": {
    summary: "A field has no description.",
    why: "The model has only the name to go by.",
    headline: (_, tools) => have(tools, "fields with no description"),
    message: (finding) => `${field(finding)} has no description.`,
    fix: fixWithCode("Say what it means, with its unit or an example."),
  },
  "format-unexplained": {
    summary: "A field has a pattern or format that its description doesn't explain.",
    why: "Some hosts remove both keywords before the model sees the schema, and a model follows an example better than a regular expression.",
    headline: ({ variant }, tools) => have(tools, `a ${variant} that the description doesn't explain`),
    message: (finding) =>
      `${field(finding)} must fit the ${finding.variant} ${finding.facts?.value}, and its description doesn't say so.`,
    fix: fixWithCode("Describe the form in words, or give an example."),
  },
  "id-as-integer": {
    summary: "An id is typed as a number with no bound below 2^53.",
    why: "A JavaScript host rounds a longer id on its way, and the call reaches another record.",
    headline: (_, tools) => `${toolsThat(tools, "takes", "take")} an id as a number that can pass 2^53`,
    message: (finding) => `${field(finding)} is an id typed as a number, with no maximum below 2^53.`,
    fix: fixWithCode("Take it as a string, or state its bound if ids stay small."),
  },
  "provider-unsupported": providerUnsupported,
  "default-dynamic": {
    summary:
      "A default differs from one listing or call to the next, or is a date that may come from the clock.",
    why: "A host that fills defaults sends the value of its last listing every time, such as a stale time or a used id.",
    headline: ({ variant }, tools) =>
      have(tools, variant === "date" ? "a date as a default" : "a default that changes each time"),
    message: (finding) =>
      finding.variant === "date"
        ? `The default of ${field(finding)} is a date. It may come from the clock, so a baseline does not compare it.`
        : `The default of ${field(finding)} differed between two listings or calls.`,
    fix: fixWithCode("Make the field optional, and compute the value in the handler."),
  },
} satisfies Partial<RuleTexts>;

export const notices = {
  "recording-unjudged": () =>
    "A recording has no values and no schemas, so no rules were run. argproof audit runs them.",
  "recording-damaged": ({ lines }: Facts<"lines">) =>
    `${count(Number(lines), "line")} could not be read, as when a recorder is cut off in mid-write. The rest was.`,
  "recording-mixed": () =>
    "The sessions differ in server or versions. Their calls are counted together, and the last one's versions are shown.",
};
