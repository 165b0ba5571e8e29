import { SERVER_LAYER } from "../../run/types.js";
import type * as english from "../en/layers.js";
import type { FactsOf, FindingOf } from "../facts.js";
import type { Translation } from "../types.js";
import { byVariant, type Parts, type Variants } from "../variants.js";
import { field, tools } from "./phrases.js";

/** Only "에서" and "의" follow a layer's name, since they don't vary with its last sound. */
const layerName = (id = SERVER_LAYER) => (id === SERVER_LAYER ? "서버" : id);

function partsOf(finding: FindingOf<"layers-disagree">): Parts {
  const other = finding.facts?.other === SERVER_LAYER ? "직접 호출" : (finding.facts?.other ?? "");
  return { ...finding.facts, layer: layerName(finding.layer), other, field: field(finding) };
}

const inTools = (headline: string, amount: number) => `${headline} (${tools(amount)})`;

const disagreements: Variants = {
  fills: {
    headline: ({ layer, other }) => `${other}에서는 비워 두는 값을 ${layer}에서는 채웁니다`,
    message: ({ layer, other, field, value }) =>
      `${layer}에서는 ${field}에 ${value} 값을 채우고, ${other}에서는 채우지 않습니다.`,
  },
  drops: {
    headline: ({ layer, other }) => `${other}에서는 남는 값을 ${layer}에서는 버립니다`,
    message: ({ layer, other, field, expected }) =>
      `${layer}에서는 ${field}를 버리고, ${other}에서는 ${expected} 값이 남습니다.`,
  },
  changes: {
    headline: ({ layer, other }) => `${layer}의 최종 인자가 ${other}의 최종 인자와 다릅니다`,
    message: ({ layer, other, field, value, expected }) =>
      `${field}가 ${layer}에서는 ${value}, ${other}에서는 ${expected}입니다.`,
  },
  rounds: {
    headline: ({ layer }) => `${layer}에서 2^53을 넘는 정수가 반올림됩니다`,
    message: ({ layer, other, field, value, expected }) =>
      `${field}가 ${layer}에서는 반올림되어 ${value}, ${other}에서는 ${expected} 그대로입니다.`,
  },
  passes: {
    headline: ({ layer, other }) => `${other}에서는 막히는 샘플이 ${layer}에서는 통과합니다`,
    message: ({ layer, other, field }) =>
      `${field}에 같은 값을 보내도 ${layer}에서는 통과하고, ${other}에서는 막힙니다.`,
  },
  stops: {
    headline: ({ layer, other }) => `${other}에서는 통과하는 샘플이 ${layer}에서는 막힙니다`,
    message: ({ layer, other, field }) =>
      `${field}에 같은 값을 보내도 ${layer}에서는 막히고, ${other}에서는 통과합니다.`,
  },
  checks: {
    headline: ({ layer, other }) => `잘못된 값을 ${layer}에서는 거부하고, ${other}에서는 서버에 맡깁니다`,
    message: ({ layer, other, field }) =>
      `${field}의 잘못된 값을 ${layer}에서는 거부하고, ${other}에서는 그대로 넘깁니다.`,
  },
  format: {
    headline: ({ layer, other }) => `${layer}, ${other} 중 한쪽만 "format"을 검사합니다`,
    message: ({ layer, other, field }) =>
      `${field}의 형식에 맞지 않는 값이 ${layer}, ${other} 중 한쪽만 통과합니다.`,
  },
};

const rewrites: Variants = {
  broken: {
    headline: ({ layer }) => `${layer}에서 모델에 보여 주는 스키마가 올바르지 않습니다`,
    message: ({ layer }) => `${layer}에서 모델에 보여 주는 스키마는 올바른 JSON Schema가 아닙니다.`,
  },
  hidden: {
    headline: ({ layer }) => `${layer}에서 모델에 보여 주지 않는 필드가 있습니다`,
    message: ({ layer, field }) => `${layer}에서는 ${field}가 모델에 보이지 않습니다.`,
  },
  required: {
    headline: ({ layer }) => `${layer}에서 선택 필드를 필수라고 모델에 알립니다`,
    message: ({ layer, field }) => `${layer}에서는 ${field}가 필수라고 모델에 알립니다.`,
  },
  sealed: {
    headline: ({ layer }) => `서버가 받는 키를 ${layer}에서 모델에 금지합니다`,
    message: ({ layer, field }) =>
      `서버는 ${field}에 어떤 키든 받지만, ${layer}에서는 안 된다고 모델에 알립니다.`,
  },
  lost: {
    headline: ({ layer }) => `${layer}에서 스키마의 일부가 빠집니다`,
    message: ({ layer, field, keyword }) =>
      `${layer}에서는 ${field}의 "${keyword}" 키워드가 모델에 보이지 않습니다.`,
  },
  changed: {
    headline: ({ layer }) => `${layer}에서 서버와 다른 제약을 모델에 보여 줍니다`,
    message: ({ layer, field, keyword, before, after }) =>
      `${layer}에서는 ${field}의 "${keyword}" 키워드가 ${after}입니다(서버: ${before || "없음"}).`,
  },
  opened: {
    headline: ({ layer }) => `${layer}에서 모르는 키도 허용된다고 모델에 알립니다`,
    message: ({ layer, field }) =>
      `스키마는 ${field}에 모르는 키를 금지하지만, ${layer}에서는 허용된다고 모델에 알립니다.`,
  },
  closed: {
    headline: ({ layer }) => `${layer}에서 "additionalProperties": false를 덧붙입니다`,
    message: ({ layer, field }) => `${layer}에서는 ${field}에 다른 키를 넣을 수 없다고 모델에 알립니다.`,
  },
};

const rewritten = byVariant(rewrites, "changed", partsOf, inTools);

const DISAGREEMENT_FIXES: Record<string, string> = {
  rounds: "ID처럼 큰 정수는 문자열로 선언하세요.",
  checks: "검증은 서버에서 하세요. 모든 호스트가 검증하지는 않습니다.",
  format: "어느 호스트를 거쳐도 판정이 같도록 형식을 서버에서 검사하세요.",
};

const REWRITE_FIXES: Record<string, string> = {
  required: "null의 뜻과 기본값을 필드 설명에 적으세요.",
  sealed: "맵을 키와 값 쌍의 배열로 선언하거나, 키를 모두 나열하세요.",
  opened: "서버에서는 모르는 키를 계속 거부하고, 오류에 올바른 키 이름을 알려 주세요.",
  closed: '서버에도 "additionalProperties": false를 두고 그대로 검증하세요.',
};

function overwrite({ before, after }: FactsOf<"rejection-overwritten">, name: string): string {
  if (before === undefined) return `${name}에 ${after} 값을 채워`;
  return after === undefined ? `${name}(${before})를 버려` : `${name}를 바꿔(${before} → ${after})`;
}

export const rules: Translation<typeof english.rules> = {
  "rejection-overwritten": {
    summary: "한 계층이 거부하는 값을 다른 계층이 고쳐서 통과시켰습니다.",
    why: "모델이 고르지 않은 값으로 호출이 성공하고, 모델은 실수를 알지 못합니다. 그 계층을 바꾸면 같은 호출이 실패합니다.",
    headline: ({ layer, facts }, amount) =>
      inTools(
        `${layerName(facts?.other)}에서 거부하는 값을 ${layerName(layer)}에서 고쳐 통과시킵니다`,
        amount,
      ),
    message(finding) {
      const { layer, facts = {} } = finding;
      const cause = facts.cause ? `(${facts.cause})` : "";
      return `${layerName(facts.other)}에서는 거부하는 값인데, ${layerName(layer)}에서 ${overwrite(facts, field(finding))} 통과시킵니다${cause}.`;
    },
    fix: ({ facts }) =>
      `${facts?.cause ?? "그"} 보정을 끄거나 합의하세요. 합의하려면 계약의 policy에서 허용하고, correctedBy에 그 계층을 적습니다.`,
  },
  "layers-disagree": {
    summary: "같은 샘플에 대해 두 계층의 최종 인자나 판정이 다릅니다.",
    why: "지금은 되는 호출이 호스트나 검증기를 바꾸거나 업그레이드하면 실패하거나 다른 일을 합니다.",
    ...byVariant(disagreements, "changes", partsOf, inTools),
    fix: ({ variant = "" }) =>
      DISAGREEMENT_FIXES[variant] ??
      "결과가 앞 계층에 좌우되지 않도록 채우기, 변환, 거부를 서버 한 곳에서 하세요.",
  },
  "schema-rewritten": {
    summary: "호스트가 서버와 다른 스키마를 모델에 보여 줍니다.",
    why: "모델은 자기가 본 스키마를 따르지만, 서버는 자기 스키마로 판정합니다.",
    headline: rewritten.headline,
    message(finding) {
      const others = Number(finding.facts?.others ?? 0);
      return rewritten.message(finding) + (others > 0 ? ` 바뀐 곳이 ${others}군데 더 있습니다.` : "");
    },
    fix: ({ variant = "" }) =>
      `${REWRITE_FIXES[variant] ?? "모델이 꼭 알아야 할 내용을 도구 설명에도 적거나, 호스트 설정을 바꾸세요."}\n모델이 본 스키마는 JSON 보고서에서 그 계층의 shownSchemas에 있습니다.`,
  },
};

export const notices: typeof english.notices = {
  "layer-failed": ({ layer, sample, detail }) =>
    `${layer} 계층이 ${sample} 샘플에 판정을 내리지 못했습니다. ${detail}`,
};
