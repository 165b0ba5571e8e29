import type * as english from "../en/layers.js";
import type { NoticeText, RuleText, Translation } from "../types.js";

export const rules: Translation<typeof english.rules, RuleText> = {};

export const notices: Translation<typeof english.notices, NoticeText> = {
  "layer-failed": ({ layer, sample, detail }) =>
    `${layer} 계층이 ${sample} 샘플에 판정을 내리지 못했습니다. ${detail}`,
};
