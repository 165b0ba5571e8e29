// The agreed policy, in sentences that a business owner can read.
import { getOwn } from "../../json/value.js";
import { type FieldPolicy, POLICY_KEYS, type Policy } from "../../policy/types.js";
import type { ContractSummary } from "../../run/types.js";
import { joined } from "../lists.js";
import { markup, type Part } from "../markup.js";
import type { Words } from "../options.js";
import { fieldName } from "../stages.js";
import { list } from "./parts.js";

export function policyPart(contract: ContractSummary, words: Words): Part {
  const { policy = {}, toolPolicies = {}, correctedBy, accept } = contract;
  const own = words.page.policy;
  const general = POLICY_KEYS.map((key) =>
    policy[key]
      ? sentence(key, policy[key], words)
      : markup`<span class="undecided">${own.sentences[key].undecided}</span>`,
  );
  const exceptions = accept.map(({ rule, tool, path, reason }) => {
    const where = joined([tool, path && fieldName(path, words)], " · ");
    return markup`${where && markup`<code class="name">${where}</code> `}${reason} <code class="quiet">${rule}</code>`;
  });
  return [
    list([...general, own.outOfRange, correctedBy ? own.correctedBy(correctedBy) : own.correctedByAny]),
    fieldPolicies(policy, words),
    Object.entries(toolPolicies).map(([tool, its]) => [
      titled(own.forTool(tool), sentences(its, words)),
      fieldPolicies(its, words, tool),
    ]),
    titled(own.exceptions, exceptions),
  ];
}

/** What a tool itself publishes. */
export function ownPolicy(policy: Policy | undefined, words: Words): Part {
  return policy && [list(sentences(policy, words)), fieldPolicies(policy, words)];
}

function fieldPolicies({ fields = {} }: Policy, words: Words, tool?: string): Part {
  return Object.entries(fields).map(([path, policy]) =>
    titled(words.page.policy.forField(fieldName(path, words), tool), sentences(policy, words)),
  );
}

function sentences(policy: FieldPolicy, words: Words): Part[] {
  return POLICY_KEYS.flatMap((key) => (policy[key] ? sentence(key, policy[key], words) : []));
}

function sentence(key: keyof FieldPolicy, choice: string, words: Words): Part {
  const term = `${key}: ${choice}`;
  return markup`${policySentence(term, words)} <code class="quiet">${term}</code>`;
}

/** For a term as a contract spells it, such as "onNull: keep". */
export function policySentence(term: string | undefined, words: Words): string | undefined {
  const [key = "", choice = ""] = term?.split(": ") ?? [];
  return getOwn(getOwn<Record<string, string>>(words.page.policy.sentences, key), choice);
}

function titled(title: string, items: Part[]): Part {
  return items.length > 0 && markup`<h3>${title}</h3>${list(items)}`;
}
