import { getOwn } from "../../json/value.js";
import type { diff as english } from "../en/diff.js";
import type { ListingFacts } from "../facts.js";

export function listingChange({ kind = "", keyword, before, after }: ListingFacts, path = ""): string {
  const field = `${path.slice(1)} 필드`;
  const sentences = {
    "field-removed": `${field}가 없어졌습니다.`,
    "field-added": `${field}가 선택 항목으로 추가되었습니다.`,
    "now-required": `${field}가 필수 항목이 되었습니다.`,
    "now-optional": `${field}가 선택 항목이 되었습니다.`,
    "members-removed": `${field}의 허용 값이 줄었습니다(${before}).`,
    "members-added": `${field}의 허용 값이 늘었습니다(${after}).`,
  };
  const subject = `${path ? `${field}의 ` : ""}${keyword || "스키마"}`;
  return getOwn(sentences, kind) ?? `${subject} 값이 바뀌었습니다(${before ?? "없음"} → ${after ?? "없음"}).`;
}

const STAGES = { server: "서버", "before-sdk": "SDK 앞단의 코드", validator: "검증기", handler: "핸들러" };

export const correctors = (list = "") =>
  list
    .split(", ")
    .map((name) => getOwn(STAGES, name) ?? name)
    .join(", ");

export const diff: typeof english = {
  verdict: { passed: "차이 없음", failed: "차이 있음", incomplete: "일부 미확인" },
  change: {
    verdict: "판정이 바뀜",
    arguments: "최종 인자가 바뀜",
    use: "밖으로 나가는 값이 바뀜",
    actions: "외부 동작이 바뀜",
    corrector: "보정한 계층이 바뀜",
    added: "두 번째 실행에만 있음",
    removed: "첫 번째 실행에만 있음",
    unseen: "한쪽 이상에서 확인하지 못함",
    schema: "스키마가 바뀜",
    described: "설명이 바뀜",
    skipped: "한쪽 이상에서 호출하지 않음",
  },
  impact: { breaking: "호환 안 됨", review: "검토 필요", safe: "호환됨" },
  forCallers: "호환성",
  listing: listingChange,
  nothingOut: (field) => (field ? `${field} 값이 나가지 않음` : "외부 동작 없음"),
  breaking: (amount) => `호환되지 않는 변경 ${amount}건`,
  swapped: (before, after) => `비교 대상: ${before} → ${after}`,
  usesNotCompared: (amount) => `한쪽에서만 확인된 사용 내역 ${amount}건은 비교하지 않음`,
  layers: "버전과 옵션",
  changed: "바뀐 내용",
  before: "이전",
  after: "이후",
  correctedBy: (layers) => `보정: ${correctors(layers)}`,
  heading: (change, samples) => `샘플 ${samples}개: ${change}`,
  summary: (changed, compared) =>
    `비교한 샘플 ${compared}개 ${changed > 0 ? `중 ${changed}개 변경` : "모두 변경 없음"}`,
  more: (amount) => `나머지 ${amount}개는 --format json이나 터미널의 --verbose로 볼 수 있습니다.`,
};
