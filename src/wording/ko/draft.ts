import type { PolicyKey } from "../../policy/types.js";
import type { draft as english } from "../en/draft.js";

const QUESTIONS: Record<PolicyKey, string> = {
  onMissing: "기본값이 있는 필드를 생략했을 때",
  onNull: "스키마가 허용하지 않는 null이 왔을 때",
  onEmptyString: '빈 문자열("")이 왔을 때',
  onQuoted: '10 대신 "10"이 왔을 때',
  onUnknownKey: "모르는 키나 철자가 틀린 키가 왔을 때",
};

export const draft: typeof english = {
  intro: "서버의 현재 동작으로 만든 초안입니다. 결정이 필요하다고 표시된 항목을 합의한 뒤 다음을 실행하세요.",
  owners: "검수 확인서에 서명할 담당자와 재검토 기한입니다.",
  correctedBy: "값을 보정할 수 있는 유일한 계층입니다.",
  policy: "어떤 값을 보정할지 정합니다. 적지 않은 항목은 미정으로 남습니다.",
  through: "이 서버를 호출하는 호스트입니다. 1번과 6번 항목을 검수하려면 하나 이상 필요합니다.",
  principals: "누구의 어떤 호출을 거절할지 정합니다. 5번 항목에는 다음과 같은 거절 케이스가 필요합니다.",
  backend: "핸들러의 검사가 백엔드 응답에 달려 있다면, 모의 백엔드가 돌려줄 응답을 적습니다.",
  waive: "확인할 수 없는 항목은 사유를 적어 검수에서 면제할 수 있습니다.",
  findings: "현재 발견된 문제이며, 아직 합의된 것은 없습니다. 고치거나 사유를 적어 수용하세요.",
  nonePassed: "통과한 샘플이 없습니다.",
  sensitive: "샘플에 민감한 값이 있어 여기에는 적지 않았습니다.",
  defaultInUse: (field, value, place, advertised) =>
    `${field} 필드를 생략했을 때 핸들러가 쓰는 값은 ${value}입니다(${place}). ${advertised ? `스키마의 기본값은 ${advertised}입니다.` : "스키마에는 기본값이 없습니다."}`,
  agreeDefault: "의도한 값이라면 다음 케이스로 합의하세요.",

  question: (key, strict, other) => `${QUESTIONS[key]}: ${strict} 또는 ${other}.`,
  notStrict: (choice, sample) => `현재 동작은 "${choice}" 방식이 아닙니다(${sample} 참고).`,
  unseen: "수신값을 확인하지 못했습니다.",
  today: "현재 동작 그대로입니다.",
  bothFit: "현재 동작은 어느 쪽과도 맞습니다.",
  neither: (samples) => `현재 동작은 어느 쪽과도 맞지 않습니다(${samples.join(", ")} 참고).`,
  published: "도구가 이 정책을 공개했고 그대로 동작합니다.",
  unadvertised: (choice, sample) => `공개하지 않은 채 "${choice}" 방식으로 동작합니다(${sample} 참고).`,

  drafted: (file, points) => `${file} 초안을 만들었습니다. 결정할 항목(DECIDE)은 ${points}개입니다.`,
  variables: (names) => `비밀 값은 적지 않았습니다. 쓰기 전에 환경 변수를 설정하세요: ${names}`,
};
