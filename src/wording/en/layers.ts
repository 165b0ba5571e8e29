import type { NoticeText, RuleText } from "../types.js";

export const rules = {} satisfies Record<string, RuleText>;

export const notices = {
  "layer-failed": ({ layer, sample, detail }) => `${layer} gave no verdict on ${sample}. ${detail}`,
} satisfies Record<string, NoticeText>;
