import type { Finding } from "../../run/types.js";
import type * as english from "../en/schema.js";
import { fixWithCode } from "../schema-fixes.js";
import type { Translation } from "../types.js";
import { field as argumentField, tools } from "./phrases.js";
import { providerUnsupported } from "./providers.js";

/** Both end in a vowel, so that the particle after them never varies. */
const schemaLocation = ({ schemaPath }: Finding) => (schemaPath ? `${schemaPath} 위치` : "스키마");
const field = (finding: Finding) => (finding.path ? argumentField(finding) : schemaLocation(finding));

const HEADER_FAULTS: Record<string, string> = {
  unreachable: '"properties"만 따라가서는 닿지 않는 곳에 있습니다',
  token: "올바른 HTTP 헤더 이름이 아닙니다",
  type: "문자열, 정수, 불리언이 아닌 필드에 붙어 있습니다",
  duplicate: "대소문자를 무시하면 중복됩니다",
  range: "범위가 2^53을 넘는 정수에 붙어 있습니다",
};

const NAME_FAULTS: Record<string, string> = {
  length: "1~128자 범위를 벗어납니다",
  characters: '영문자, 숫자, "_", "-", "." 외의 문자를 포함합니다',
  duplicate: "목록에 두 번 이상 나옵니다",
};

const SIGNS_OF_PARAMETERS: Record<string, (detail?: string) => string> = {
  required: (names) => `필수 항목이 있습니다(${names})`,
  prose: (name) => `도구 설명에는 매개변수가 나옵니다(${name})`,
  rejected: () => "인자 없는 호출이 거부되었습니다",
  filled: (name) => `핸들러는 값을 받았습니다(${name})`,
};

export const rules: Translation<typeof english.rules> = {
  "schema-invalid": {
    summary: "입력 스키마가 선언된 JSON Schema 버전에 맞지 않습니다.",
    why: "호스트가 그 도구를 빼거나 요청 전체가 실패하며, 어떤 값도 이 스키마로 판정할 수 없습니다.",
    headline: (_, amount) => `${tools(amount)}의 스키마가 올바르지 않습니다`,
    message: (finding) => `${schemaLocation(finding)}가 올바르지 않습니다: ${finding.facts?.detail}.`,
    fix: fixWithCode("해당 키워드를 고치거나, 스키마를 코드에서 생성하세요."),
  },
  "ref-unresolved": {
    summary: "$ref가 가리키는 정의가 스키마 안에 없습니다.",
    why: "클라이언트는 스키마만 받고 $ref를 내려받지 않으므로, 클라이언트도 모델도 그 필드를 알 수 없습니다.",
    headline: ({ variant }, amount) =>
      `${tools(amount)}의 $ref가 ${variant === "external" ? "다른 문서를" : "없는 정의를"} 가리킵니다`,
    message: (finding) => `${field(finding)}가 스키마에 없는 정의를 가리킵니다: ${finding.facts?.ref}`,
    fix: fixWithCode("정의를 스키마 안에 넣으세요."),
  },
  "default-invalid": {
    summary: "기본값이 그 필드의 스키마에 어긋납니다.",
    why: "기본값을 채우는 호스트나 그대로 따라 쓰는 모델이 스키마가 거부하는 값을 보내게 됩니다.",
    headline: ({ variant }, amount) =>
      `${tools(amount)}에 ${variant === "null" ? "null을 허용하지 않는데 기본값이 null인 필드가" : "스키마에 어긋나는 기본값이"} 있습니다`,
    message: (finding) =>
      `${field(finding)}의 기본값(${finding.facts?.value})이 스키마에 어긋납니다: ${finding.facts?.detail}.`,
    fix: fixWithCode((finding) =>
      finding.variant === "null"
        ? "기본값을 없애거나 null을 허용하세요."
        : "필드가 허용하는 값으로 바꾸거나 기본값을 없애세요.",
    ),
  },
  "default-required": {
    summary: "필수 필드에 기본값도 있습니다.",
    why: "이 필드를 뺀 같은 호출을, 기본값을 채우는 검증기는 받아들이고 채우지 않는 검증기는 거부합니다.",
    headline: (_, amount) => `${tools(amount)}에 기본값이 있는 필수 필드가 있습니다`,
    message: (finding) => `${field(finding)}는 필수인데 기본값(${finding.facts?.value})도 있습니다.`,
    fix: fixWithCode(
      '핸들러가 기본값을 적용한다면 "required"에서 빼고, 아니면 기본값을 없애세요. zod라면 입력 기준으로 변환하고 .catch() 대신 .default()를 쓰세요.',
    ),
  },
  "root-not-object": {
    summary: '입력 스키마의 루트가 "type": "object"가 아닙니다.',
    why: "MCP의 필수 조건이며, SDK 클라이언트는 이런 도구 하나 때문에 도구 목록 전체를 거부합니다.",
    headline: (_, amount) => `${tools(amount)}의 루트가 "type": "object"가 아닙니다`,
    message: ({ facts }) =>
      `MCP는 루트에 "object"를 요구하는데, ${facts?.type ? `"type"이 ${facts.type}입니다` : '"type"이 없습니다'}.`,
    fix: fixWithCode("루트는 객체로 두고, 나머지는 그 안의 필드로 옮기세요."),
  },
  "header-invalid": {
    summary: "x-mcp-header 표시가 프로토콜 규칙에 어긋납니다.",
    why: "HTTP 클라이언트는 이런 도구를 목록에서 빼야 합니다.",
    headline: ({ variant = "" }, amount) => `${tools(amount)}의 x-mcp-header가 ${HEADER_FAULTS[variant]}`,
    message: (finding) =>
      `${field(finding)}의 x-mcp-header(${finding.facts?.header})가 ${HEADER_FAULTS[finding.variant ?? ""]}.`,
    fix: fixWithCode(
      "배열, 유니온, $ref 밖에 있는 문자열, 안전한 정수, 불리언 필드에만 서로 다른 헤더 이름을 붙이세요.",
    ),
  },
  "name-invalid": {
    summary: "도구 이름이 MCP 권장 형식이 아니거나 중복됩니다.",
    why: "호스트는 이름을 모델 제공사에 그대로 넘기고, 제공사는 특이한 이름을 거부합니다. 이름이 같은 두 도구는 하나만 호출됩니다.",
    headline: ({ variant = "" }, amount) => `${tools(amount)}의 이름이 ${NAME_FAULTS[variant]}`,
    message: ({ tool, variant = "" }) => `도구 이름(${JSON.stringify(tool)})이 ${NAME_FAULTS[variant]}.`,
    fix: fixWithCode('이름을 바꾸세요. 사람이 읽을 이름은 "title"에 넣습니다.'),
  },
  "schema-empty": {
    summary: "스키마에는 매개변수가 없는데 도구는 매개변수를 받습니다.",
    why: "모델이 이름을 추측해야 합니다. SDK 1.x는 유니온이나 refine을 붙인 zod 3 객체를 빈 스키마로 공개합니다.",
    headline: (_, amount) => `${tools(amount)}가 매개변수를 받으면서 스키마에는 밝히지 않습니다`,
    message: ({ variant = "", facts }) =>
      `스키마에는 매개변수가 없는데, ${SIGNS_OF_PARAMETERS[variant]?.(facts?.names)}.`,
    fix: fixWithCode(
      "유니온, refine, transform으로 감싸지 않은 객체를 등록하고, 필드 사이의 규칙은 핸들러에서 확인하세요.",
    ),
  },
  "default-contradicts-prose": {
    summary: "설명에 적힌 기본값과 스키마의 기본값이 다릅니다.",
    why: "모델은 설명을 믿고 필드를 생략하는데, 핸들러는 다른 값을 받습니다.",
    headline: (_, amount) => `${tools(amount)}의 설명에 스키마와 다른 기본값이 적혀 있습니다`,
    message: (finding) =>
      `${field(finding)}의 기본값이 스키마에서는 ${finding.facts?.value}, 설명에서는 ${finding.facts?.stated}입니다.`,
    fix: fixWithCode("기본값은 스키마에 한 번만 적으세요."),
  },
  "array-without-items": {
    summary: "배열에 어떤 항목이 들어가는지 나와 있지 않습니다.",
    why: "모델이 추측해야 하고, VS Code는 이런 배열 하나 때문에 요청 전체를 실패시킵니다.",
    headline: (_, amount) => `${tools(amount)}에 "items"가 없는 배열이 있습니다`,
    message: (finding) => `${field(finding)}는 배열인데 "items"가 없습니다.`,
    fix: fixWithCode('항목의 스키마를 적으세요. 무엇이든 받는다면 "items": {}로 씁니다.'),
  },
  "bound-too-large": {
    summary: "정수의 한계값이 2^53을 넘습니다. 64비트 타입에서 흔히 생깁니다.",
    why: 'JavaScript 호스트는 이 한계값을 반올림하고, Anthropic API는 "int too big to convert" 오류로 요청 전체를 거부한다는 보고가 있습니다.',
    headline: (_, amount) => `${tools(amount)}에 2^53을 넘는 정수 한계값이 있습니다`,
    message: (finding) =>
      `${field(finding)}의 ${finding.facts?.keyword} 값(${finding.facts?.value})이 2^53을 넘습니다.`,
    fix: fixWithCode("한계값을 줄이거나 없애세요. 더 큰 값은 문자열로 받으세요."),
  },
  "default-only-in-prose": {
    summary: "기본값이 설명에만 있고 스키마에는 없습니다.",
    why: "입력 폼, 검증기, 점검 도구가 그 값을 볼 수 없고, 코드와 어긋나도 드러나지 않습니다.",
    headline: (_, amount) => `${tools(amount)}가 기본값을 설명에만 적었습니다`,
    message: (finding) =>
      `${field(finding)}의 설명에는 기본값(${finding.facts?.stated})이 있지만 "default"는 없습니다.`,
    fix: fixWithCode("스키마에 선언하세요."),
  },
  "enum-in-prose": {
    summary: "설명에는 선택지가 있는데 스키마는 아무 문자열이나 받습니다.",
    why: "enum이 있으면 제공사가 모델의 출력을 제한하고 검증기가 다른 값을 거부합니다. 설명만으로는 둘 다 되지 않습니다.",
    headline: (_, amount) => `${tools(amount)}가 선택지를 설명에만 적었습니다`,
    message: (finding) =>
      `${field(finding)}의 설명에는 선택지(${finding.facts?.choices})가 있지만 "enum"은 없습니다.`,
    fix: fixWithCode(
      "선택지가 이것뿐이라면 스키마에 선언하세요. 그러면 지금은 유효한 다른 문자열이 거부됩니다.",
    ),
  },
  "description-missing": {
    summary: "필드에 설명이 없습니다.",
    why: "모델이 이름만 보고 값을 정해야 합니다.",
    headline: (_, amount) => `${tools(amount)}에 설명 없는 필드가 있습니다`,
    message: (finding) => `${field(finding)}에 설명이 없습니다.`,
    fix: fixWithCode("단위나 예시와 함께 뜻을 적으세요."),
  },
  "format-unexplained": {
    summary: "필드의 pattern이나 format을 설명에서 알려 주지 않습니다.",
    why: "일부 호스트는 두 키워드를 지운 뒤 모델에 보여 주며, 모델은 정규식보다 예시를 더 잘 따릅니다.",
    headline: ({ variant }, amount) => `${tools(amount)}에 설명되지 않은 ${variant} 조건이 있습니다`,
    message: (finding) =>
      `${field(finding)}의 ${finding.variant} 조건(${finding.facts?.value})이 설명에 나오지 않습니다.`,
    fix: fixWithCode("형식을 말로 풀어 쓰거나 예시를 드세요."),
  },
  "id-as-integer": {
    summary: "ID를 2^53 미만의 상한 없이 숫자로 받습니다.",
    why: "JavaScript 호스트는 그보다 긴 ID를 반올림해 보내므로, 엉뚱한 레코드를 가리키게 됩니다.",
    headline: (_, amount) => `${tools(amount)}가 2^53을 넘을 수 있는 ID를 숫자로 받습니다`,
    message: (finding) => `${field(finding)}는 숫자형 ID인데 2^53 미만의 상한이 없습니다.`,
    fix: fixWithCode("문자열로 받으세요. ID가 커질 일이 없다면 상한을 적으세요."),
  },
  "provider-unsupported": providerUnsupported,
  "default-dynamic": {
    summary: "기본값이 목록 조회나 호출마다 다르거나, 현재 시각에서 나온 것일 수 있는 날짜입니다.",
    why: "기본값을 채우는 호스트는 마지막으로 본 값, 곧 지난 시각이나 이미 쓴 ID를 매번 보냅니다.",
    headline: ({ variant }, amount) =>
      `${tools(amount)}에 ${variant === "date" ? "날짜" : "매번 바뀌는"} 기본값이 있습니다`,
    message: (finding) =>
      finding.variant === "date"
        ? `${field(finding)}의 기본값은 날짜입니다. 현재 시각에서 나온 값일 수 있어 기준선과 비교하지 않습니다.`
        : `${field(finding)}의 기본값이 목록 조회나 호출마다 달랐습니다.`,
    fix: fixWithCode("필드를 선택 항목으로 두고, 값은 핸들러에서 계산하세요."),
  },
};

export const notices: typeof english.notices = {
  "recording-unjudged": () =>
    "기록에는 값과 스키마가 없어 규칙을 적용하지 않았습니다. 규칙 검사는 argproof audit으로 하세요.",
  "recording-damaged": ({ lines }) =>
    `읽을 수 없는 줄이 ${lines}개 있습니다. 쓰는 도중에 기록이 끊기면 생기는 일이며, 나머지는 모두 읽었습니다.`,
  "recording-mixed": () =>
    "세션마다 서버나 버전이 다릅니다. 호출은 합쳐서 세었고, 버전은 마지막 세션의 것입니다.",
};
