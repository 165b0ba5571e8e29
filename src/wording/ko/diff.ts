import type { diff as english } from "../en/diff.js";

export const diff: typeof english = {
  verdict: { passed: "차이 없음", failed: "차이 있음", incomplete: "일부 미확인" },
  change: {
    verdict: "판정이 바뀜",
    arguments: "최종 인자가 바뀜",
    corrector: "보정한 계층이 바뀜",
    added: "두 번째 실행에만 있음",
    removed: "첫 번째 실행에만 있음",
    unseen: "한쪽 이상에서 확인하지 못함",
    schema: "스키마가 바뀜",
    skipped: "한쪽 이상에서 호출하지 않음",
  },
  layers: "버전과 옵션",
  changed: "바뀐 내용",
  before: "이전",
  after: "이후",
  correctedBy: (layers) => `보정: ${layers}`,
  heading: (change, samples) => `샘플 ${samples}개: ${change}`,
  summary: (changed, compared) => `비교한 샘플 ${compared}개 중 ${changed}개가 바뀜`,
  more: (amount) => `나머지 ${amount}개는 --format json이나 터미널의 --verbose로 볼 수 있습니다.`,
};
