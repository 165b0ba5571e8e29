import type { FieldPolicy } from "../../policy/types.js";
import { count } from "./phrases.js";

type PolicySentences = {
  [Key in keyof FieldPolicy]-?: Record<NonNullable<FieldPolicy[Key]> | "undecided", string>;
};

const policySentences: PolicySentences = {
  onMissing: {
    default: "A value that is left out gets the default that the tool advertises.",
    keep: "A value that is left out stays left out. Nothing is filled in.",
    undecided: "What becomes of a value that is left out is not agreed yet.",
  },
  onNull: {
    keep: "A value sent as null (“no value”) is rejected, unless its field allows null.",
    missing: "A value sent as null (“no value”) counts as left out, unless its field allows null.",
    undecided: "What becomes of a value sent as null (“no value”) is not agreed yet.",
  },
  onEmptyString: {
    keep: "Empty text is checked like any other text. It does not count as left out.",
    missing: "Empty text counts as left out.",
    undecided: "What becomes of empty text is not agreed yet.",
  },
  onQuoted: {
    keep: 'A number or other value sent as text, such as "10" for 10, is rejected.',
    convert: 'A number or other value sent as text, such as "10" for 10, is converted.',
    undecided: 'What becomes of a value sent as text, such as "10" for 10, is not agreed yet.',
  },
  onUnknownKey: {
    reject: "A call with a field that the tool doesn't have, such as a misspelled one, is rejected.",
    drop: "A field that the tool doesn't have, such as a misspelled one, is dropped, and the call goes ahead.",
    undecided: "What becomes of a field that the tool doesn't have is not agreed yet.",
  },
};

/** The words of the HTML page. Much of it is read, and signed, by people who don't program. */
export const page = {
  kind: {
    audit: "Audit report",
    lint: "Schema report",
    compare: "Layer comparison",
    recording: "Traffic report",
  },
  pack: "Acceptance report",
  date: "Date",
  review: "Next review",
  owner: { provider: "Provider", integrator: "Integrator", business: "Business owner" },
  madeBy: (version: string) =>
    `Made by argproof ${version}. What was not seen is reported as not seen, never as passed.`,

  question: {
    1: "Is the AI model's call sent unchanged?",
    2: "Are missing and empty values treated as agreed?",
    3: "Are wrong values turned away?",
    4: "Does the tool's own code get only checked values?",
    5: "Are calls that break a business rule refused?",
    6: "Is the result the same through another host?",
  },
  example: "For example",
  expected: "Should have happened",
  observed: "What happened",
  asUnder: (row: string) => `The same as under ${row}.`,

  method: {
    scripted: "No AI model took part: each call was written in advance, and played by a script.",
    hosts: (hosts: string) =>
      `No host (${hosts}) was connected to the server. argproof took down what each one sent, and passed that on itself.`,
    hostsAlone: (hosts: string) => `argproof took down what each host (${hosts}) sent. No server was called.`,
    sandbox: "In the sandbox, a stand-in answered for the real back ends, so no action reached them.",
  },
  glossary: {
    title: "Words used here",
    terms: [
      ["Tool", "One thing that the server does when an AI model asks, such as a search or a refund."],
      ["Host", "The application that runs the model, and sends its calls to the server."],
      ["Schema", "The fields and values that a tool says it takes. Validation checks a call against it."],
      ["Handler", "The tool's own code, which does the work once a call has passed validation."],
      [
        "Sample",
        "One test call. A case is a sample that the owners wrote, with the result that they agreed.",
      ],
      ["Rejected", "Turned away for its form, before the handler."],
      ["Refused", "Well formed, but turned away by a business rule or a permission check."],
      ["Not seen", "That one step could not be watched. A result rests on the steps that were."],
      ["Sandbox", "A closed-off place where the handler runs, and can't reach real systems."],
    ] as [term: string, meaning: string][],
  },

  policy: {
    title: "Agreed policy",
    sentences: policySentences,
    outOfRange: "A value outside its allowed range is rejected, and never corrected.",
    correctedBy: (layer: string) => `Only ${layer === "server" ? "the server" : layer} may correct a value.`,
    correctedByAny: "The server and any host may make the agreed corrections.",
    forTool: (tool: string) => `For the tool “${tool}”`,
    forField: (field: string, tool?: string) => `For the field “${field}”${tool ? ` of “${tool}”` : ""}`,
    exceptions: "Known problems that the owners accept",
  },
  cases: {
    title: "Agreed cases",
    head: ["Case", "Sent", "Agreed", "What happened", "Result"],
    accepted: "failed, and accepted",
    unrecorded: "not recorded",
    backend: "What the stand-in back end was told to answer",
  },
  failing: {
    title: "Failing samples",
    head: ["Sample", "Fails", "Sent", "What happened"],
  },

  limits: "What was not checked",
  openCase: "This case's result could not be seen.",
  unfollowed: (fields: number, all: number) =>
    `${fields} of ${count(all, "field")} could not be followed to their use. The argument tables say why.`,
  setAside: (amount: number) =>
    `${count(amount, "known finding")} set aside by the suppressions file or --ignore, and not shown here.`,
  onlySamples: "Only the samples of this run were tried. Whether a tool's answer is right was not judged.",

  traffic: "Real traffic",
  inSchema: "In the schema",
  inSource: "In the code",
  others: (amount: number) => `${count(amount, "more finding")} with this cause`,
  link: "Link",
  copy: "Copy",
  copied: "Copied",
  needsVariables: (names: string) => `Set these variables first: ${names}`,
  needsLive: (flag: string) => `This was a real call. To make it again, add ${flag} after "replay".`,

  tools: "Tools and their arguments",
  argumentsKey:
    'A row shows what a field became when it was left out, or sent as null, as empty text (""), as 0 or as the largest number tried, and where its value goes. A dash means that there is nothing to show.',
  definition: "Description and schema",
  description: "Description",
  stack: "Written with",
  ownPolicy: "Its own policy",
  schema: "Advertised schema",
  shownBy: (layer: string) => `As ${layer} shows it to the model`,

  samples: "Samples",
  traces: "Each sample, step by step",
  same: "the same",
  corrector: { "before-sdk": "before the SDK", validator: "validator", handler: "handler" },
  noChange: "no change",
  notSeen: "not seen",
  errorAfterStandIn: "handled, then an error after the stand-in's answer",
  endedInError: "handled, then an error",
  value: "Value sent",
  differs: "differs",

  all: "All",
  field: "Field",
  outcome: "Outcome",
  search: "Search",
  changedOnly: "Changed only",
  reset: "Clear",
  selected: "Showing only",
  showAll: "Show all samples",
  range: (from: string, to: string, all: string) => `${from}–${to} of ${all}`,
  noMatch: "Nothing matches",
  previous: "Previous",
  next: "Next",
  needsScript: "Turn on JavaScript to filter the samples and see the other pages.",

  layers: "Versions",
  signatures: "Signatures",
  signing: "By signing, each owner confirms the policy, the cases and the results in this report.",
  signedRun: "Run",
  contract: "Contract",
  contractDigest: "Contract's SHA-256",
  runDigest: "Run's SHA-256",
  digestsKey: "A digest is a file's fingerprint: it changes if anything in the file does.",
  signature: "Name and signature",
};
