import type { page as english } from "../en/page.js";

export const page: typeof english = {
  kind: {
    audit: "점검 보고서",
    lint: "스키마 검사 보고서",
    compare: "계층 비교 보고서",
    recording: "트래픽 보고서",
  },
  pack: "검수 확인서",
  date: "일자",
  review: "재검토 기한",
  owner: { provider: "도구 공급자", integrator: "연동 담당자", business: "업무 책임자" },
  madeBy: (version) =>
    `argproof ${version} 버전으로 작성했습니다. 확인하지 못한 항목은 적합으로 판정하지 않고 미확인으로 표시합니다.`,

  question: {
    1: "AI 모델이 생성한 값이 그대로 전송되는가?",
    2: "누락된 값과 빈 값을 합의대로 처리하는가?",
    3: "잘못된 값을 거부하는가?",
    4: "검증을 마친 값만 업무 코드에 전달되는가?",
    5: "업무 규칙에 어긋나는 호출을 거절하는가?",
    6: "호스트를 바꿔도 결과가 같은가?",
  },
  example: "대표 사례",
  expected: "기대 결과",
  observed: "실제 결과",
  asUnder: (row) => `‘${row}’ 항목의 사례와 같습니다.`,

  method: {
    scripted: "실제 AI 모델은 쓰지 않았습니다. 모든 호출은 미리 작성해 스크립트로 재생했습니다.",
    hosts: (hosts) =>
      `호스트(${hosts})는 서버에 직접 연결하지 않았습니다. 호스트의 전송값을 argproof가 받아 서버에 전달했습니다.`,
    hostsAlone: (hosts) => `호스트(${hosts})의 전송값만 기록했으며 서버는 호출하지 않았습니다.`,
    sandbox: "샌드박스에서는 모의 백엔드가 대신 응답했으므로 실제 백엔드에는 영향이 없습니다.",
  },
  glossary: {
    title: "용어 설명",
    terms: [
      ["도구", "조회, 환불처럼 AI 모델의 요청을 받아 서버가 수행하는 기능입니다."],
      ["호스트", "AI 모델을 실행하고 그 호출을 서버로 전송하는 프로그램입니다."],
      [
        "스키마",
        "도구가 받겠다고 공개한 필드와 값의 규격입니다. 검증은 호출이 이 규격에 맞는지 보는 일입니다.",
      ],
      ["핸들러", "검증을 통과한 호출을 실제로 처리하는 업무 코드입니다."],
      ["샘플", "시험 호출 한 건입니다. 그중 담당자들이 기대 결과와 함께 합의한 것을 케이스라고 합니다."],
      ["생성값·전송값·수신값", "차례로 모델이 만든 값, 서버로 보낸 값, 핸들러가 받은 값입니다."],
      ["검증 거부", "형식이 맞지 않아 핸들러에 전달하지 않은 경우입니다."],
      ["업무 거절", "형식은 맞지만 업무 규칙이나 접근 제한에 따라 처리하지 않은 경우입니다."],
      ["관찰 안 됨", "그 단계만 따로 들여다볼 수는 없었다는 뜻입니다. 판정은 앞뒤에서 관찰한 값으로 합니다."],
      ["샌드박스", "실제 시스템에 닿지 않게 핸들러를 실행하는 격리 환경입니다."],
    ],
  },

  policy: {
    title: "합의한 처리 기준",
    sentences: {
      onMissing: {
        default: "값을 생략하면 도구가 공개한 기본값을 적용합니다.",
        keep: "생략한 값은 채우지 않고 그대로 둡니다.",
        undecided: "생략한 값을 어떻게 처리할지는 아직 합의하지 않았습니다.",
      },
      onNull: {
        keep: "null(값 없음)은 이를 허용한 필드가 아니면 거부합니다.",
        missing: "null(값 없음)은 이를 허용한 필드가 아니면 생략한 것으로 봅니다.",
        undecided: "null(값 없음)을 어떻게 처리할지는 아직 합의하지 않았습니다.",
      },
      onEmptyString: {
        keep: "빈 문자열은 생략으로 보지 않고 다른 문자열과 똑같이 검증합니다.",
        missing: "빈 문자열은 생략한 것으로 봅니다.",
        undecided: "빈 문자열을 어떻게 처리할지는 아직 합의하지 않았습니다.",
      },
      onQuoted: {
        keep: '숫자 등을 문자열로 보내면(예: 10 대신 "10") 거부합니다.',
        convert: '숫자 등을 문자열로 보내면(예: 10 대신 "10") 원래 형식으로 변환합니다.',
        undecided: '문자열로 보낸 숫자 등(예: 10 대신 "10")을 어떻게 처리할지는 아직 합의하지 않았습니다.',
      },
      onUnknownKey: {
        reject: "오타 등으로 도구에 없는 필드가 들어오면 호출을 거부합니다.",
        drop: "오타 등으로 도구에 없는 필드가 들어오면 그 필드만 빼고 처리합니다.",
        undecided: "도구에 없는 필드를 어떻게 처리할지는 아직 합의하지 않았습니다.",
      },
    },
    outOfRange: "허용 범위를 벗어난 값은 보정하지 않고 거부합니다.",
    correctedBy: (layer) => `값의 보정은 ${layer === "server" ? "서버" : layer}에서만 합니다.`,
    correctedByAny: "합의한 보정은 서버와 호스트 어디에서든 할 수 있습니다.",
    forTool: (tool) => `${tool} 도구에 적용하는 기준`,
    forField: (field, tool) => `${tool ? `${tool} 도구의 ` : ""}${field} 필드에 적용하는 기준`,
    exceptions: "예외로 수용한 사항",
  },
  cases: {
    title: "합의한 케이스",
    head: ["케이스", "전송값", "기대 결과", "실제 결과", "판정"],
    accepted: "부적합(예외 수용)",
    unrecorded: "기록 없음",
    backend: "모의 백엔드에 지정한 응답",
  },
  failing: {
    title: "부적합 샘플",
    head: ["샘플", "해당 항목", "전송값", "실제 결과"],
  },

  limits: "확인하지 못한 사항",
  openCase: "이 케이스는 결과를 확인하지 못했습니다.",
  unfollowed: (fields, all) =>
    `필드 ${all}개 중 ${fields}개는 쓰이는 곳까지 추적하지 못했습니다. 사유는 도구별 인자 표에 있습니다.`,
  setAside: (amount) =>
    `이미 알려진 발견 사항 ${amount}건은 보류 파일이나 --ignore 옵션으로 제외해 이 문서에 싣지 않았습니다.`,
  onlySamples: "이번에 보낸 샘플만 시험했습니다. 도구가 돌려준 응답 내용의 정확성은 판정 대상이 아닙니다.",

  traffic: "실제 트래픽",
  inSchema: "스키마 위치",
  inSource: "코드 위치",
  others: (amount) => `원인이 같은 발견 사항 ${amount}건`,
  link: "링크",
  copy: "복사",
  copied: "복사됨",
  needsVariables: (names) => `먼저 설정할 환경 변수: ${names}`,
  needsLive: (flag) => `실제로 실행한 호출입니다. 다시 실행하려면 replay 뒤에 ${flag} 옵션을 넣으세요.`,

  tools: "도구별 인자",
  argumentsKey:
    '필드를 생략했을 때와 null, 빈 문자열(""), 0, 시험한 가장 큰 수를 보냈을 때의 결과, 그리고 그 값이 쓰이는 곳입니다. –는 표시할 내용이 없다는 뜻입니다.',
  definition: "설명과 스키마",
  description: "설명",
  stack: "구현 방식",
  ownPolicy: "도구 자체의 처리 기준",
  schema: "공개한 스키마",
  shownBy: (layer) => `${layer}에서 모델에 보여 준 스키마`,

  samples: "샘플",
  traces: "샘플별 처리 과정",
  same: "동일",
  corrector: { "before-sdk": "SDK 앞단", validator: "검증기", handler: "핸들러" },
  noChange: "변경 없음",
  notSeen: "관찰 안 됨",
  errorAfterStandIn: "모의 백엔드의 응답을 받은 뒤 오류",
  endedInError: "처리 중 오류",
  value: "생성값",
  differs: "불일치",

  all: "전체",
  field: "필드",
  outcome: "결과",
  search: "검색",
  changedOnly: "값이 바뀐 것만",
  reset: "초기화",
  selected: "선택한 항목:",
  showAll: "전체 샘플 보기",
  range: (from, to, all) => `${all}건 중 ${from}–${to}`,
  noMatch: "조건에 맞는 항목 없음",
  previous: "이전",
  next: "다음",
  needsScript: "필터와 나머지 페이지는 JavaScript를 켜야 볼 수 있습니다.",

  layers: "버전 정보",
  signatures: "확인 및 서명",
  signing: "위 처리 기준과 케이스, 검수 결과를 확인하고 아래와 같이 서명합니다.",
  signedRun: "검수 결과",
  contract: "계약 파일",
  contractDigest: "계약 파일 SHA-256",
  runDigest: "검수 기록 SHA-256",
  digestsKey: "SHA-256은 파일의 지문입니다. 파일 내용이 조금이라도 바뀌면 값이 달라집니다.",
  signature: "성명 (서명 또는 인)",
};
