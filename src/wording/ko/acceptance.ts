import type { Facts } from "../../run/types.js";
import type * as english from "../en/acceptance.js";

const named = ({ sample, count }: Facts<"sample" | "count">) =>
  count === "1" ? `${sample}` : `${sample} 외 ${Number(count) - 1}개`;

export const notices: typeof english.notices = {
  "row-narrowed": () => "일부 샘플만 실행했습니다. 계약 전체를 점검해야 통과로 판정합니다.",
  "row-tool-unchecked": ({ tools, tool }) =>
    `건너뛰었거나 결론을 내지 못한 도구가 ${tools}개 있습니다(예: ${tool}).`,
  "row-no-samples": () => "이 경계를 시험하는 샘플이 없습니다. 케이스를 추가하세요.",
  "row-unsent": (facts) =>
    `보내지 않은 샘플이 있습니다(${named(facts)}). 핸들러를 가로채거나 격리할 수 없는 서버는 시험 환경에서 --live-generated로 점검하세요.`,
  "row-needs-live": (facts) =>
    `실제 호출이 필요합니다(${named(facts)}). 되도록 시험 환경에서 다음 옵션으로 보내세요: ${facts.flags}`,
  "row-needs-live-and-log": (facts) =>
    `응답만으로는 핸들러가 받은 값을 알 수 없어, 실제 호출(${named(facts)})과 공급사의 증적 로그(argproof report --evidence)가 필요합니다. 호출을 보내는 옵션: ${facts.flags}`,
  "row-unseen": (facts) =>
    `서버 내부의 처리를 보지 못했습니다(${named(facts)}). 라이브러리로 만든 도구는 드라이런이나 증적 로그(argproof report --evidence)로 확인할 수 있습니다.`,
  "row-needs-host": () => "호스트를 거치지 않았습니다. through에 호스트를 적으세요.",
  "row-host-silent": ({ layers }) => `샘플을 하나도 전달하지 못한 호스트가 있습니다(${layers}).`,

  "sent-as-made": ({ count, layers }) =>
    `호스트(${layers})가 샘플 ${count}개를 모델이 만든 그대로 전송했습니다.`,
  "sent-rounded": ({ count, layers }) =>
    `호스트(${layers})가 샘플 ${count}개를 모델이 만든 그대로 전송했습니다. 2^53을 넘는 정수만 반올림되었습니다.`,
  "sent-agreed": ({ count, layers }) =>
    `샘플 ${count}개가 호스트(${layers})를 거쳤고, 달라진 값은 모두 합의된 것입니다.`,
  "sent-unagreed": (facts) => `호스트(${facts.layers})가 합의 없이 값을 바꿔 전송했습니다(${named(facts)}).`,

  "correction-agreed": ({ count, layers }) =>
    `샘플 ${count}개에서 누락, null, 빈 값이 합의대로 처리되었습니다.${layers ? ` 보정한 계층은 ${layers}뿐입니다.` : ""}`,
  "correction-attested": ({ count }) =>
    `샘플 ${count}개의 보정 내역이 합의와 같습니다. 로그에는 값이 없어 receive는 비교하지 못했습니다.`,
  "correction-broken": (facts) => `보정 내용이나 보정한 계층이 합의와 다릅니다(${named(facts)}).`,
  "correction-undecided": ({ keys }) => `아직 정하지 않은 정책이 있습니다(${keys}).`,

  "validation-rejects": ({ rejected, agreed }) =>
    `잘못된 샘플 ${rejected}개를 거부했고, ` +
    (agreed === "0" ? "통과시킨 것은 없습니다." : `${agreed}개는 합의대로 보정하거나 수용했습니다.`),
  "validation-by-replies": ({ rejected, agreed }) =>
    `응답만으로 판정했습니다. 유효한 샘플은 성공했고, 잘못된 샘플 ${rejected}개는 검증 오류를 받았습니다.` +
    (agreed === "0" ? "" : ` 나머지 ${agreed}개는 합의대로 처리했습니다.`),
  "validation-broken": (facts) => `거부해야 할 샘플을 거부하지 않았습니다(${named(facts)}).`,
  "validation-too-strict": (facts) => `처리하기로 한 케이스를 거부했습니다(${named(facts)}).`,
  "validation-undecided": (facts) =>
    `합의한 적 없는 보정이 있습니다(${named(facts)}). policy에서 정하거나 accept에 적으세요.`,

  "entry-equal": ({ count }) =>
    `샘플 ${count}개에서 검증한 값이 그대로 핸들러에 전달되었고, 거부된 샘플은 들어가지 않았습니다.`,
  "entry-single": ({ count }) =>
    `샘플 ${count}개가 핸들러에 도달했고, 거부된 샘플은 들어가지 않았습니다. 검증과 진입은 한 지점에서 함께 관찰했습니다.`,
  "entry-attested": ({ count }) =>
    `샘플 ${count}개가 핸들러에 도달했고, 거부된 샘플은 들어가지 않았습니다. 로그에는 검증과 진입이 값 없이 한 건으로 기록됩니다.`,
  "entry-invalid": (facts) => `거부해야 할 샘플이 핸들러에 들어갔습니다(${named(facts)}).`,
  "entry-altered": (facts) => `핸들러가 받은 값이 검증한 값과 다릅니다(${named(facts)}).`,

  "permission-refused": ({ refused }) =>
    `형식은 맞지만 권한을 벗어난 호출 ${refused}건을 거절했고, 권한 안의 같은 호출은 성공했습니다.`,
  "permission-allowed": (facts) => `거절하기로 한 호출을 허용했습니다(${named(facts)}).`,
  "permission-overreach": (facts) => `처리하기로 한 호출을 거절했습니다(${named(facts)}).`,
  "permission-no-cases": () => "expect: refused인 케이스가 없습니다.",
  "permission-malformed": (facts) =>
    `형식이 맞지 않는 호출로는 권한 검사를 확인할 수 없습니다(${named(facts)}).`,
  "permission-needs-live": (facts) =>
    `권한 검사를 보지 못했습니다(${named(facts)}). 핸들러 안의 검사는 --live ${facts.tool} 옵션을 주어야 확인됩니다.`,
  "permission-unseen": (facts) => `거절을 확인하지 못했습니다(${named(facts)}).`,
  "permission-no-control": (facts) =>
    `고장 난 서버도 똑같이 거절합니다(${named(facts)}). 다른 호출자가 같은 인자로, 또는 같은 호출자가 인자 하나만 바꿔 성공하는 케이스가 필요합니다.`,

  "swap-same": ({ count, layers, accepted }) =>
    `샘플 ${count}개의 판정, 최종 인자, 보정 계층이 직접 호출할 때와 같습니다(${layers}).${accepted === "0" ? "" : ` 수용한 차이 ${accepted}건은 예외입니다.`}`,
  "swap-differs": (facts) =>
    `${facts.layers} 계층을 거치면 판정, 최종 인자 또는 보정 계층이 달라집니다(${named(facts)}).`,
};
