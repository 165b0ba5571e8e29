import type { Facts } from "../../run/types.js";
import type { NoticeText } from "../types.js";
import { count } from "./phrases.js";

const samples = (facts: Facts) => count(Number(facts.count), "sample");

/** "search/zero", or "search/zero and 3 more". */
const named = ({ sample, count: amount }: Facts) =>
  amount === "1" ? `${sample}` : `${sample} and ${Number(amount) - 1} more`;

export const notices = {
  "row-narrowed": () => "This run left samples out. Only an audit of the whole contract can pass a row.",
  "row-tool-unchecked": ({ tools, tool }) =>
    tools === "1"
      ? `${tool} was skipped or inconclusive.`
      : `${tools} tools were skipped or inconclusive, ${tool} among them.`,
  "row-no-samples": () => "No sample tries this boundary. Add a case that does.",
  "row-unsent": (facts) =>
    `Not sent: ${named(facts)}. A server that can't be held or confined needs --live-generated, on a test deployment.`,
  "row-unseen": (facts) =>
    `What the server did inside was not seen for ${named(facts)}. A tool made with the library shows it: in a dry run, or in a log for argproof report --evidence.`,
  "row-needs-host": () => "No host was tried. Name one under through.",
  "row-host-silent": ({ layers }) => `No sample went through ${layers}.`,

  "sent-as-made": (facts) => `${facts.layers} sent ${samples(facts)} just as the model made them.`,
  "sent-rounded": (facts) =>
    `${facts.layers} sent ${samples(facts)} as the model made them, but for rounding integers past 2^53.`,
  "sent-agreed": (facts) => `${samples(facts)} went through ${facts.layers}, and every difference is agreed.`,
  "sent-unagreed": (facts) => `${facts.layers} changed ${named(facts)} before sending, which is not agreed.`,

  "correction-agreed": (facts) =>
    `Missing, null and empty values are treated as agreed, in ${samples(facts)}${facts.layers ? `, and corrected by ${facts.layers} alone` : ""}.`,
  "correction-attested": (facts) =>
    `The corrections in ${samples(facts)} are the agreed ones. The log holds no values, so receive was not compared.`,
  "correction-broken": (facts) => `Not corrected as agreed, or not by the agreed layer: ${named(facts)}.`,
  "correction-undecided": ({ keys }) => `The policy leaves ${keys} undecided.`,

  "validation-rejects": ({ rejected, agreed }) =>
    `The server rejected ${count(Number(rejected), "invalid sample")}` +
    (agreed === "0" ? ", and let none through." : `. What it did with the other ${agreed} is agreed.`),
  "validation-broken": (facts) => `Not rejected: ${named(facts)}.`,
  "validation-too-strict": (facts) => `Rejected, though agreed to be handled: ${named(facts)}.`,
  "validation-undecided": (facts) =>
    `Corrected in a way that nobody has agreed: ${named(facts)}. Decide it under policy, or list it under accept.`,

  "entry-equal": (facts) =>
    `In ${samples(facts)} the handler got the very value that was validated, and no rejected sample entered.`,
  "entry-single": (facts) =>
    `${samples(facts)} reached the handler, and no rejected one did. Validation and entry were a single observation.`,
  "entry-attested": (facts) =>
    `${samples(facts)} reached the handler, and no rejected one did. The log gives validation and entry as a single observation, without values.`,
  "entry-invalid": (facts) => `Reached the handler, though due to be rejected: ${named(facts)}.`,
  "entry-altered": (facts) => `The handler got another value than the validated one: ${named(facts)}.`,

  "permission-refused": ({ refused }) =>
    `The server refused ${count(Number(refused), "well-formed call")} outside the caller's rights, and allowed the same within them.`,
  "permission-allowed": (facts) => `Allowed, though agreed to be refused: ${named(facts)}.`,
  "permission-overreach": (facts) => `Refused, though agreed to be handled: ${named(facts)}.`,
  "permission-no-cases": () => "No case has expect: refused.",
  "permission-malformed": (facts) =>
    `Not a well-formed call, so it shows nothing about rights: ${named(facts)}.`,
  "permission-needs-live": (facts) =>
    `No check was seen for ${named(facts)}. One inside the handler shows only with --live ${facts.tool}.`,
  "permission-unseen": (facts) => `No refusal was seen for ${named(facts)}.`,
  "permission-no-control": (facts) =>
    `A broken server would refuse too: ${named(facts)}. It needs a case that succeeds, with the same arguments as another principal, or as the same principal with one argument changed.`,

  "swap-same": (facts) =>
    `${samples(facts)} had the same verdict, final arguments and correcting layer through ${facts.layers} as directly${facts.accepted === "0" ? "" : `, but for ${count(Number(facts.accepted), "accepted difference")}`}.`,
  "swap-differs": (facts) =>
    `Another verdict, final value or correcting layer through ${facts.layers}: ${named(facts)}.`,
} satisfies Record<string, NoticeText>;
