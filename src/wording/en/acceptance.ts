import type { Facts } from "../../run/types.js";
import { count } from "./phrases.js";

const samples = (facts: Facts<"count">) => count(Number(facts.count), "sample");

/** "search/zero", or "search/zero and 3 more". */
const named = ({ sample, count: amount }: Facts<"sample" | "count">) =>
  amount === "1" ? `${sample}` : `${sample} and ${Number(amount) - 1} more`;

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

  "sent-as-made": (facts: Facts<"count" | "layers">) =>
    `${facts.layers} sent ${samples(facts)} just as the model made them.`,
  "sent-rounded": (facts: Facts<"count" | "layers">) =>
    `${facts.layers} sent ${samples(facts)} as the model made them, but for rounding integers past 2^53.`,
  "sent-agreed": (facts: Facts<"count" | "layers">) =>
    `${samples(facts)} went through ${facts.layers}, and every difference is agreed.`,
  "sent-unagreed": (facts: Facts<"count" | "sample" | "layers">) =>
    `${facts.layers} changed ${named(facts)} before sending, which is not agreed.`,

  "correction-agreed": (facts: Facts<"count" | "layers">) =>
    `Missing, null and empty values are treated as agreed, in ${samples(facts)}${facts.layers ? `, and corrected by ${facts.layers} alone` : ""}.`,
  "correction-attested": (facts: Facts<"count">) =>
    `The corrections in ${samples(facts)} are the agreed ones. The log has no values, so receive was not compared.`,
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

  "entry-equal": (facts: Facts<"count">) =>
    `In ${samples(facts)} the handler got the very value that was validated, and no rejected sample entered.`,
  "entry-single": (facts: Facts<"count">) =>
    `${samples(facts)} reached the handler, and no rejected one did. Validation and entry were a single observation.`,
  "entry-attested": (facts: Facts<"count">) =>
    `${samples(facts)} reached the handler, and no rejected one did. The log gives validation and entry as a single observation, without values.`,
  "entry-invalid": (facts: Facts<"count" | "sample">) =>
    `Reached the handler, though due to be rejected: ${named(facts)}.`,
  "entry-altered": (facts: Facts<"count" | "sample">) =>
    `The handler got another value than the validated one: ${named(facts)}.`,

  "permission-refused": ({ refused }: Facts<"refused">) =>
    `The server refused ${count(Number(refused), "well-formed call")} outside the caller's rights, and allowed the same within them.`,
  "permission-allowed": (facts: Facts<"count" | "sample">) =>
    `Allowed, though agreed to be refused: ${named(facts)}.`,
  "permission-overreach": (facts: Facts<"count" | "sample">) =>
    `Refused, though agreed to be handled: ${named(facts)}.`,
  "permission-no-cases": () => "No case has expect: refused.",
  "permission-malformed": (facts: Facts<"count" | "sample">) =>
    `Not a well-formed call, so it shows nothing about rights: ${named(facts)}.`,
  "permission-needs-live": (facts: Facts<"count" | "sample" | "tool">) =>
    `No check was seen for ${named(facts)}. One inside the handler shows only with --live ${facts.tool}.`,
  "permission-unseen": (facts: Facts<"count" | "sample">) => `No refusal was seen for ${named(facts)}.`,
  "permission-no-control": (facts: Facts<"count" | "sample">) =>
    `A broken server would refuse too: ${named(facts)}. It needs a case that succeeds, with the same arguments as another principal, or as the same principal with one argument changed.`,

  "swap-same": (facts: Facts<"count" | "layers" | "accepted">) =>
    `${samples(facts)} had the same verdict, final arguments and correcting layer through ${facts.layers} as directly${facts.accepted === "0" ? "" : `, but for ${count(Number(facts.accepted), "accepted difference")}`}.`,
  "swap-differs": (facts: Facts<"count" | "sample" | "layers">) =>
    `Another verdict, final value or correcting layer through ${facts.layers}: ${named(facts)}.`,
};
