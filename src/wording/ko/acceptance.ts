import type { Facts } from "../../run/types.js";
import * as english from "../en/acceptance.js";
import { correctors } from "./diff.js";

const named = ({ sample, count }: Facts<"sample" | "count">) =>
  count === "1" ? `${sample}` : `${sample} 외 ${Number(count) - 1}개`;

function tallies(facts: Facts<"count" | "layers">): string {
  const each = english.talliesOf(facts).map(({ layer, some, all }) => `${layer} ${all}개 중 ${some}개`);
  return each.join(", ") || `${facts.layers} 합계 ${facts.count}개`;
}

const SCRIPTED =
  "모델은 실제 LLM이 아닌 스크립트이며, 호스트를 서버에 바로 연결하지 않고 argproof가 전송값을 받아 전달했습니다.";

const REQUESTS_ONLY = "이 서버의 명령 실행과 파일 쓰기는 관찰할 수 없습니다.";

const asAgreed = (acting = "0") =>
  acting === "0" ? "" : ` 케이스 ${acting}건의 외부 동작도 합의와 같습니다.`;

export const notices: typeof english.notices = {
  "row-narrowed": () => "일부 샘플만 실행했습니다. 계약 전체를 점검해야 적합으로 판정합니다.",
  "row-tool-unchecked": ({ tools, tool }) =>
    `건너뛰었거나 결론을 내지 못한 도구가 ${tools}개 있습니다(예: ${tool}).`,
  "row-no-samples": () => "이 경계를 시험하는 샘플이 없습니다. 케이스를 추가하세요.",
  "row-unsent": (facts) =>
    `보내지 않은 샘플이 있습니다(${named(facts)}). 핸들러를 가로채거나 격리할 수 없는 서버는 시험 환경에서 --live-generated로 점검하세요.`,
  "row-needs-live": (facts) =>
    `실제 호출이 필요합니다(${named(facts)}). 되도록 시험 환경에서 다음 옵션으로 보내세요: ${facts.flags}`,
  "row-needs-live-and-log": (facts) =>
    `응답만으로는 수신값을 알 수 없어, 실제 호출(${named(facts)})과 공급사의 증적 로그(argproof report --evidence)가 필요합니다. 호출을 보내는 옵션: ${facts.flags}`,
  "row-unseen": (facts) =>
    `서버 내부의 처리를 보지 못했습니다(${named(facts)}). 라이브러리로 만든 도구는 모의 실행이나 증적 로그(argproof report --evidence)로 확인할 수 있습니다.`,
  "row-needs-host": () => "호스트를 거치지 않았습니다. through에 호스트를 적으세요.",
  "row-host-silent": ({ layers }) => `샘플을 하나도 전달하지 못한 호스트가 있습니다(${layers}).`,

  "sent-as-made": (facts) =>
    `호스트가 전송한 샘플(${tallies(facts)})은 모두 생성값과 전송값이 같습니다. ${SCRIPTED}`,
  "sent-rounded": (facts) =>
    `호스트가 전송한 샘플(${tallies(facts)})은 2^53을 넘는 정수의 반올림 외에는 생성값과 전송값이 같습니다. ${SCRIPTED}`,
  "sent-agreed": (facts) =>
    `호스트가 전송한 샘플(${tallies(facts)})에서 생성값과 전송값의 차이는 모두 합의된 것입니다. ${SCRIPTED}`,
  "sent-unagreed": (facts) =>
    `호스트(${facts.layers})의 전송값이 생성값과 다르며, 합의된 차이가 아닙니다(${named(facts)}).`,

  "correction-agreed": ({ count, layers }) =>
    `샘플 ${count}개에서 누락, null, 빈 값이 합의대로 처리되었습니다.${layers ? ` 보정은 ${correctors(layers)}에서만 이루어졌습니다.` : ""}`,
  "correction-attested": ({ count, layers }) =>
    `샘플 ${count}개의 보정 내역이 합의와 같습니다${layers ? `(보정 주체: ${correctors(layers)})` : ""}. 로그에는 값이 없어 수신값은 비교하지 못했습니다.`,
  "correction-default-unseen": (facts) =>
    `수신값에 기본값이 없고, 핸들러가 합의한 값을 채우는지는 확인하지 못했습니다(${named(facts)}). 샌드박스에서 실행하고, 필요하면 backend에 응답을 적으세요.`,
  "correction-default-unagreed": (facts) =>
    `핸들러가 공개되지 않은 기본값을 씁니다(${named(facts)}). 스키마에 공개하거나 out이 있는 케이스로 합의하세요.`,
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

  "entry-equal": ({ count, acting }) =>
    `샘플 ${count}개에서 수신값이 검증한 값과 같고, 거부된 샘플은 핸들러에 도달하지 않았습니다.${asAgreed(acting)}`,
  "entry-single": ({ count, acting }) =>
    `샘플 ${count}개가 핸들러에 도달했고, 거부된 샘플은 들어가지 않았습니다. 검증과 진입은 한 지점에서 함께 관찰했습니다.${asAgreed(acting)}`,
  "entry-attested": ({ count }) =>
    `샘플 ${count}개가 핸들러에 도달했고, 거부된 샘플은 들어가지 않았습니다. 로그에는 검증과 진입이 값 없이 한 건으로 기록됩니다.`,
  "entry-invalid": (facts) => `거부해야 할 샘플이 핸들러에 들어갔습니다(${named(facts)}).`,
  "entry-altered": (facts) => `검증한 값이 아닌 다른 값이 전달되었습니다(${named(facts)}).`,
  "actions-differ": (facts) => `외부 동작이 합의와 다릅니다(${named(facts)}).`,
  "actions-unseen": (facts) =>
    `합의한 외부 동작(out)을 확인하지 못했습니다(${named(facts)}). 외부 동작은 핸들러가 샌드박스에서 끝까지 실행되어야 볼 수 있습니다.`,

  "permission-refused": ({ refused, unwatched = "0", requestsOnly = "0" }) =>
    `형식은 맞지만 거절하기로 한 호출 ${refused}건을 거절했고, 조건만 다른 정상 호출은 허용했습니다.` +
    (unwatched === "0" ? "" : ` 실제 호출 ${unwatched}건은 응답만으로 판정했습니다.`) +
    (requestsOnly === "0" ? "" : ` ${REQUESTS_ONLY}`),
  "permission-wrote": (facts) => `오류를 돌려주기 전에, 해서는 안 될 처리를 이미 했습니다(${named(facts)}).`,
  "permission-program-error": (facts) => `거절한 것이 아니라 프로그램 오류로 끝났습니다(${named(facts)}).`,
  "permission-other-refusal": (facts) => `합의한 거절 사유가 아닌 다른 오류로 끝났습니다(${named(facts)}).`,
  "permission-made-up": (facts) =>
    `핸들러가 조회한 값이 모의 백엔드가 임의로 만든 응답이라 판정할 수 없습니다(${named(facts)}). 실제 응답을 backend에 적으세요.`,
  "permission-allowed": (facts) => `거절하기로 한 호출을 허용했습니다(${named(facts)}).`,
  "permission-overreach": (facts) => `처리하기로 한 호출을 거절했습니다(${named(facts)}).`,
  "permission-no-cases": () => "expect: refused인 케이스가 없습니다.",
  "permission-malformed": (facts) =>
    `형식이 맞지 않는 호출로는 업무 규칙이나 권한 검사를 확인할 수 없습니다(${named(facts)}).`,
  "permission-needs-live": (facts) =>
    `거절 여부를 확인하지 못했습니다(${named(facts)}). 핸들러 안의 검사는 샌드박스에서 실행하거나 --live ${facts.tool} 옵션을 주어야 확인됩니다.`,
  "permission-unseen": (facts) => `거절을 확인하지 못했습니다(${named(facts)}).`,
  "permission-no-control": (facts) =>
    `고장 난 서버도 똑같이 거절합니다(${named(facts)}). 다른 호출자가 같은 인자로, 또는 같은 호출자가 인자 하나만 바꿔 성공하는 케이스가 필요합니다.`,

  "swap-same": (facts) =>
    `호스트를 거친 샘플(${tallies(facts)})의 판정, 수신값, 보정 계층이 직접 호출할 때와 같습니다.${facts.accepted === "0" ? "" : ` 차이 ${facts.accepted}건은 수용했습니다.`}`,
  "swap-upgraded": (facts) =>
    `버전이나 옵션이 바뀐 뒤(${facts.moved}) 동작이 기준선과 달라졌습니다(${named(facts)}).`,
  "swap-differs": (facts) =>
    `${facts.layers} 계층을 거치면 판정, 수신값 또는 보정 계층이 달라집니다(${named(facts)}).`,
};

const EXPECTS = {
  handled: "호출이 핸들러에 전달되어야 합니다.",
  rejected: "검증에서 거부되어야 합니다.",
  refused: "호출이 거절되어야 합니다.",
};

export const explanations: typeof english.explanations = {
  agreed: ({ expect, receive, refusal, out }) =>
    [
      EXPECTS[expect],
      receive ? `기대하는 수신값은 ${receive}입니다.` : [],
      refusal ? `거절 사유에 "${refusal}" 문구가 있어야 합니다.` : [],
      out === undefined
        ? []
        : out.length > 0
          ? `외부 동작(${out.map(english.actionText).join(" → ")})이 일어나야 합니다.`
          : "외부 동작이 없어야 합니다.",
    ]
      .flat()
      .join(" "),
  rowExpects: {
    1: "합의한 보정 외에는 전송값이 생성값과 같아야 합니다.",
    2: "누락, null, 빈 값은 합의한 계층에서 정책대로 처리되어야 합니다.",
    3: "서버가 이 호출을 거부해야 합니다.",
    4: "이 호출은 핸들러에 도달하지 않아야 합니다.",
    5: "호출이 거절되고 아무것도 바뀌지 않아야 합니다.",
    6: "어느 호스트를 거쳐도 직접 호출할 때와 결과가 같아야 합니다.",
    "entry-altered": "검증한 값이 그대로 쓰여야 합니다.",
    "swap-upgraded": "기준선을 기록할 때와 결과가 같아야 합니다.",
  },
  outcome: {
    handled: "서버가 호출을 받아들였습니다.",
    rejected: "호출이 거부되었습니다.",
    refused: "호출이 거절되었습니다.",
    error: "호출이 오류로 끝났습니다.",
    crashed: "서버가 비정상 종료했습니다.",
    timeout: "서버가 응답하지 않았습니다.",
    skipped: "호출을 보내지 않았습니다.",
  },
  made: (text) => (text ? `생성값은 ${text}입니다.` : "인자 없이 호출했습니다."),
  through: (layer, sent) => (sent ? `${layer}의 전송값은 ${sent}입니다.` : `${layer} 계층을 거쳤습니다.`),
  directly: (seen) => `직접 호출한 경우: ${seen}`,
  received: (text) => `수신값은 ${text}입니다.`,
  replied: (text) => `오류 응답은 "${text}"입니다.`,
  noAction: "외부 동작은 없었습니다.",
  noRequest: `외부 요청은 없었습니다. ${REQUESTS_ONLY}`,
  acted: (actions, amount) =>
    `외부 동작(${actions.join(" → ")}${amount > actions.length ? ` 외 ${amount - actions.length}건` : ""})이 일어났습니다.`,
};
