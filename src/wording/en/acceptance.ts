import type { ContractCase, ExpectedAction, Facts } from "../../run/types.js";
import { correctors } from "./diff.js";
import { count } from "./phrases.js";

const samples = (facts: Facts<"count">) => count(Number(facts.count), "sample");

/** "search/zero", or "search/zero and 3 more". */
const named = ({ sample, count: amount }: Facts<"sample" | "count">) =>
  amount === "1" ? `${sample}` : `${sample} and ${Number(amount) - 1} more`;

/** A run of argproof 0.1 has no tally. */
type HostFacts = Facts<"count" | "layers"> & { tally?: string };

/** Reads "vercel 33/33, langchain 15/33". */
export function talliesOf({ tally = "" }: HostFacts) {
  return [...tally.matchAll(/(.+?) (\d+)\/(\d+)(?:, |$)/g)].map(([, layer, some, all]) => ({
    layer,
    some,
    all,
  }));
}

function sentBy(facts: HostFacts): string {
  const each = talliesOf(facts).map(
    ({ layer, some, all }) => `${layer} sent ${some} of ${count(Number(all), "sample")}`,
  );
  return each.join(" and ") || `Together, ${facts.layers} sent ${samples(facts)}`;
}

const SCRIPTED = "The model was a script. No host met the server: argproof passed on what each one sent.";

const REQUESTS_ONLY = "This server's commands and file writes can't be seen.";

const asAgreed = ({ acting = "0" }: { acting?: string }) =>
  acting === "0" ? "" : ` ${count(Number(acting), "case")} made the agreed actions.`;

export const notices = {
  "row-narrowed": () => "This run left samples out. Only an audit of the whole contract can pass a row.",
  "row-tool-unchecked": ({ tools, tool }: Facts<"tools" | "tool">) =>
    tools === "1"
      ? `${tool} was skipped or inconclusive.`
      : `${tools} tools were skipped or inconclusive, ${tool} among them.`,
  "row-no-samples": () => "No sample tries this boundary. Add a case that does.",
  "row-unsent": (facts: Facts<"count" | "sample">) =>
    `Not sent: ${named(facts)}. A server that argproof can't intercept or sandbox needs --live-generated, on a test deployment.`,
  "row-needs-live": (facts: Facts<"count" | "sample" | "flags">) =>
    `Needs real calls, best on a test deployment: ${facts.flags} sends ${named(facts)}.`,
  "row-needs-live-and-log": (facts: Facts<"count" | "sample" | "flags">) =>
    `Needs real calls and the supplier's log (argproof report --evidence), since replies don't show what a handler received: ${facts.flags} sends ${named(facts)}.`,
  "row-unseen": (facts: Facts<"count" | "sample">) =>
    `What the server did inside was not seen for ${named(facts)}. A tool made with the library shows it: in a dry run, or in a log for argproof report --evidence.`,
  "row-needs-host": () => "No host was tried. Name one under through.",
  "row-host-silent": ({ layers }: Facts<"layers">) => `No sample went through ${layers}.`,

  "sent-as-made": (facts: HostFacts) => `${sentBy(facts)}, each just as it was made. ${SCRIPTED}`,
  "sent-rounded": (facts: HostFacts) =>
    `${sentBy(facts)}, each as it was made, but for rounding integers past 2^53. ${SCRIPTED}`,
  "sent-agreed": (facts: HostFacts) => `${sentBy(facts)}, and every difference is agreed. ${SCRIPTED}`,
  "sent-unagreed": (facts: Facts<"count" | "sample" | "layers">) =>
    `${facts.layers} changed ${named(facts)} before sending, which is not agreed.`,

  "correction-agreed": (facts: Facts<"count" | "layers">) =>
    `Missing, null and empty values are treated as agreed, in ${samples(facts)}${facts.layers ? `, and corrected by ${correctors(facts.layers)} alone` : ""}.`,
  "correction-attested": (facts: Facts<"count"> & { layers?: string }) =>
    `The corrections in ${samples(facts)} are the agreed ones${facts.layers ? `, made by ${correctors(facts.layers)}` : ""}. The log has no values, so those were not compared.`,
  "correction-default-unseen": (facts: Facts<"count" | "sample">) =>
    `The handler got no default in ${named(facts)}, and whether it puts in the agreed one was not seen. The sandbox shows that, if need be with answers under backend.`,
  "correction-default-unagreed": (facts: Facts<"count" | "sample">) =>
    `The handler used a default that nothing advertises in ${named(facts)}. Advertise it, or agree it in a case with out.`,
  "correction-broken": (facts: Facts<"count" | "sample">) =>
    `Not corrected as agreed, or not by the agreed layer: ${named(facts)}.`,
  "correction-undecided": ({ keys }: Facts<"keys">) => `The policy leaves ${keys} undecided.`,

  "validation-rejects": ({ rejected, agreed }: Facts<"rejected" | "agreed">) =>
    `The server rejected ${count(Number(rejected), "invalid sample")}` +
    (agreed === "0" ? ", and let none through." : `. What it did with the other ${agreed} is agreed.`),
  "validation-by-replies": ({ rejected, agreed }: Facts<"rejected" | "agreed">) =>
    `By the replies alone: ${count(Number(rejected), "invalid sample")} got a validation error, while valid ones succeeded.` +
    (agreed === "0" ? "" : ` What the server did with the other ${agreed} is agreed.`),
  "validation-broken": (facts: Facts<"count" | "sample">) => `Not rejected: ${named(facts)}.`,
  "validation-too-strict": (facts: Facts<"count" | "sample">) =>
    `Rejected, though agreed to be handled: ${named(facts)}.`,
  "validation-undecided": (facts: Facts<"count" | "sample">) =>
    `Corrected in a way that nobody has agreed: ${named(facts)}. Decide it under policy, or list it under accept.`,

  "entry-equal": (facts: Facts<"count"> & { acting?: string }) =>
    `In ${samples(facts)} the handler got the very value that was validated, and no rejected sample entered.${asAgreed(facts)}`,
  "entry-single": (facts: Facts<"count"> & { acting?: string }) =>
    `${samples(facts)} reached the handler, and no rejected one did. Validation and entry were a single observation.${asAgreed(facts)}`,
  "entry-attested": (facts: Facts<"count">) =>
    `${samples(facts)} reached the handler, and no rejected one did. The log gives validation and entry as a single observation, without values.`,
  "entry-invalid": (facts: Facts<"count" | "sample">) =>
    `Reached the handler, though due to be rejected: ${named(facts)}.`,
  "entry-altered": (facts: Facts<"count" | "sample">) =>
    `Another value than the validated one was delivered: ${named(facts)}.`,
  "actions-differ": (facts: Facts<"count" | "sample">) =>
    `Other actions than the agreed ones: ${named(facts)}.`,
  "actions-unseen": (facts: Facts<"count" | "sample">) =>
    `out was not checked for ${named(facts)}. A call's actions show only where its handler runs to its end in the sandbox.`,

  "permission-refused": ({
    refused,
    unwatched = "0",
    requestsOnly = "0",
  }: Facts<"refused"> & { unwatched?: string; requestsOnly?: string }) =>
    `The server refused ${count(Number(refused), "well-formed call")} as agreed, and allowed a like call beside ${refused === "1" ? "it" : "each"}.` +
    (unwatched === "0" ? "" : ` For ${count(Number(unwatched), "live call")}, only the reply was seen.`) +
    (requestsOnly === "0" ? "" : ` ${REQUESTS_ONLY}`),
  "permission-wrote": (facts: Facts<"count" | "sample">) =>
    `Ended in an error, but only after the write that it must not make: ${named(facts)}.`,
  "permission-program-error": (facts: Facts<"count" | "sample">) =>
    `Ended in a programming error, which is no refusal: ${named(facts)}.`,
  "permission-other-refusal": (facts: Facts<"count" | "sample">) =>
    `Ended in another error than the agreed refusal: ${named(facts)}.`,
  "permission-made-up": (facts: Facts<"count" | "sample">) =>
    `The handler asked a back end, and went by a made-up answer: ${named(facts)}. Give the real answer under backend.`,
  "permission-allowed": (facts: Facts<"count" | "sample">) =>
    `Allowed, though agreed to be refused: ${named(facts)}.`,
  "permission-overreach": (facts: Facts<"count" | "sample">) =>
    `Refused, though agreed to be handled: ${named(facts)}.`,
  "permission-no-cases": () => "No case has expect: refused.",
  "permission-malformed": (facts: Facts<"count" | "sample">) =>
    `Not a well-formed call, so it shows nothing about the rule: ${named(facts)}.`,
  "permission-needs-live": (facts: Facts<"count" | "sample" | "tool">) =>
    `No check was seen for ${named(facts)}. One inside the handler shows only in the sandbox, or with --live ${facts.tool}.`,
  "permission-unseen": (facts: Facts<"count" | "sample">) => `No refusal was seen for ${named(facts)}.`,
  "permission-no-control": (facts: Facts<"count" | "sample">) =>
    `A broken server would refuse too: ${named(facts)}. It needs a case that succeeds, with the same arguments as another principal, or as the same principal with one argument changed.`,

  "swap-same": (facts: HostFacts & Facts<"accepted">) => {
    const each = talliesOf(facts).map(
      ({ layer, some, all }) => `${some} of ${count(Number(all), "sample")} through ${layer}`,
    );
    const accepted =
      facts.accepted === "0"
        ? ""
        : ` ${count(Number(facts.accepted), "difference")} ${facts.accepted === "1" ? "is" : "are"} accepted.`;
    return `${each.join(" and ") || `${samples(facts)} through ${facts.layers}`} had the same verdict, final arguments and correcting layer as directly.${accepted}`;
  },
  "swap-upgraded": (facts: Facts<"count" | "sample" | "moved" | "layers">) =>
    `Behaviour changed since the baseline, along with ${facts.moved}: ${named(facts)}.`,
  "swap-differs": (facts: Facts<"count" | "sample" | "layers">) =>
    `Another verdict, final value or correcting layer through ${facts.layers}: ${named(facts)}.`,
};

const EXPECTS = {
  handled: "The call reaches the handler.",
  rejected: "Validation rejects the call.",
  refused: "The call is refused.",
};

export const actionText = ({ pattern, body }: ExpectedAction) => (body ? `${pattern} ${body}` : pattern);

/** What should have happened to one sample, and what did. */
export const explanations = {
  agreed: ({ expect, receive, refusal, out }: ContractCase) =>
    [
      receive ? `The handler gets ${receive}.` : EXPECTS[expect],
      refusal ? `The refusal says "${refusal}".` : [],
      out === undefined
        ? []
        : out.length > 0
          ? `It leads to ${out.map(actionText).join(", then ")}.`
          : "Nothing is done outside.",
    ]
      .flat()
      .join(" "),
  rowExpects: {
    1: "The host sends the call as the model made it, apart from agreed corrections.",
    2: "A missing, null or empty value is treated as the policy says, and by the agreed layer.",
    3: "The server rejects this call.",
    4: "This call never reaches the handler.",
    5: "The call is refused, and nothing is changed.",
    6: "The call ends the same way through each host as without one.",
    "entry-altered": "The value that was validated is the one that is used.",
    "swap-upgraded": "The call ends as it did when the baseline was recorded.",
  },
  outcome: {
    handled: "The server took the call.",
    rejected: "The call was rejected.",
    refused: "The call was refused.",
    error: "The call ended in an error.",
    crashed: "The server crashed.",
    timeout: "The server gave no answer.",
    skipped: "The call was not sent.",
  },
  made: (text?: string) => (text ? `The call was ${text}.` : "The call had no arguments."),
  through: (layer: string, sent?: string) => (sent ? `${layer} sent ${sent}.` : `It went to ${layer}.`),
  directly: (seen: string) => `Without it: ${seen}`,
  received: (text: string) => `The handler got ${text}.`,
  replied: (text: string) => `The error said "${text}".`,
  noAction: "Nothing was done outside.",
  noRequest: `No request was made. ${REQUESTS_ONLY}`,
  acted: (actions: string[], amount: number) =>
    `It led to ${actions.join(", then ")}${amount > actions.length ? `, and ${amount - actions.length} more` : ""}.`,
};
