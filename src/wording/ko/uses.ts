import type * as english from "../en/uses.js";
import type { FindingOf } from "../facts.js";
import type { Translation } from "../types.js";
import { codeFor, keywordFor } from "../use-fixes.js";
import { field, placeName, tools as toolCount } from "./phrases.js";

function sentAndOut(finding: FindingOf<"value-swallowed">): string {
  const { before, after, place } = finding.facts ?? {};
  const out = after ? `${after} 값으로 나갔습니다(${placeName(place)})` : "생략했을 때와 똑같이 동작했습니다";
  return `${field(finding)}에 ${before} 값을 보냈는데 ${out}.`;
}

const UNESCAPED: Record<string, string> = { url: "URL", shell: "셸 명령", replacement: "치환 패턴" };
const syntax = ({ variant = "url" }: FindingOf<"value-unescaped">) => UNESCAPED[variant] ?? variant;

export const rules: Translation<typeof english.rules> = {
  "field-ignored": {
    summary: "공개한 필드를 전혀 쓰지 않습니다. 쓰기 작업을 하는 도구의 불리언이면 오류입니다.",
    why: "모델은 필드를 설정하고 그대로 믿습니다. dryRun이나 필터가 아무 일도 하지 않아도 응답은 성공입니다.",
    headline({ variant }, tools) {
      if (variant === "flag") return `${toolCount(tools)}가 플래그를 무시한 채 쓰기 작업을 합니다`;
      return `${toolCount(tools)}가 ${variant === "said" ? "일부러 쓰지 않는 것으로 보이는 필드를 받습니다" : "쓰지 않는 필드를 공개합니다"}`;
    },
    message: (finding) =>
      `${field(finding)}는 외부 동작도 응답도 바꾸지 않았고, 핸들러 코드에서도 쓰이지 않습니다.`,
    fix: () =>
      "핸들러에서 이 필드를 쓰거나 스키마에서 빼세요. 빼면 이 필드를 보내는 호출은 더 이상 유효하지 않습니다.",
  },
  "field-undeclared": {
    summary: "핸들러가 스키마에 없는 키를 읽습니다.",
    why: "모델은 스키마에 있는 것만 보내므로 핸들러는 이 값을 받지 못합니다.",
    headline: (_, tools) => `${toolCount(tools)}가 스키마에 없는 키를 읽습니다`,
    message: (finding) => `핸들러가 스키마에 없는 ${field(finding)}를 찾았습니다.`,
    fix: () => "스키마에 필드를 추가하거나 핸들러에서 이름을 바로잡으세요.",
  },
  "value-swallowed": {
    summary: '유효한 0, false, "" 값을 다른 값을 받은 것처럼 처리합니다.',
    why: "호출은 성공하지만 요청과 다르게 동작합니다. 0이 기본값으로 바뀌거나 값이 지워지지 않습니다.",
    headline({ variant }, tools) {
      if (variant === "false") return `${toolCount(tools)}가 false를 true로 처리합니다`;
      if (variant === "zero-replaced") return `${toolCount(tools)}가 유효한 0을 다른 수로 바꿔 보냅니다`;
      return `${toolCount(tools)}가 ${variant === "empty" ? '수정 요청에서 "" 값을 빼므로 값을 지울 수 없습니다' : "유효한 0을 생략한 것으로 처리합니다"}`;
    },
    message: (finding) =>
      finding.variant === "false" && !finding.facts?.after
        ? `${field(finding)}에 false를 보냈는데 true일 때와 똑같이 동작했습니다.`
        : sentAndOut(finding),
    fix: ({ variant, facts }, stack) =>
      variant === "false"
        ? `플래그의 값을 그대로 쓰고, 기본값은 필드가 없을 때만 적용하세요${codeFor("fallback", stack)}`
        : `값의 참·거짓이 아니라 필드가 있는지를 검사하세요${codeFor(facts?.after ? "fallback" : "presence", stack)} 의미가 없는 값이라면 스키마에서 금지하세요.`,
  },
  "value-clamped": {
    summary: "유효한 숫자나 목록을 스키마에도 설명에도 없는 한도로 자릅니다.",
    why: "모델은 500개를 요청하고 100개를 받고도 그것이 전부라고 여깁니다.",
    headline: ({ variant }, tools) =>
      `${toolCount(tools)}가 ${variant === "list" ? "목록을" : "숫자를"} 공개하지 않은 한도로 자릅니다`,
    message: (finding) =>
      finding.variant === "list"
        ? `${field(finding)}의 항목 ${finding.facts?.before}개 중 ${finding.facts?.after}개만 나갔습니다.`
        : sentAndOut(finding),
    fix: ({ variant }, stack) =>
      `한도를 스키마에 적어 지금은 유효한 초과 값이 거부되게 하세요${keywordFor(variant === "list" ? "maxItems" : "maximum", stack)}`,
  },
  "value-unescaped": {
    summary:
      "유효한 문자열의 문장 부호가 URL, 셸 명령, 치환 패턴의 구조를 바꿉니다. 쓰기 작업이면 오류입니다.",
    why: "이름에 /나 ?가 있으면 DELETE가 엉뚱한 곳으로 갑니다. 모델은 웹 페이지와 파일의 텍스트를 그대로 옮기므로 공격 경로도 됩니다.",
    headline: (finding, tools) =>
      `${toolCount(tools)}가 텍스트를 이스케이프하지 않고 ${syntax(finding)}에 넣습니다`,
    message: (finding) =>
      `${field(finding)}에 ${finding.facts?.before} 값을 보냈는데 문장 부호가 ${syntax(finding)}의 일부로 해석됐습니다.`,
    fix({ variant }, stack) {
      if (variant === "shell") return `셸을 거치지 말고 인자를 목록으로 넘기세요${codeFor("shell", stack)}`;
      return variant === "replacement"
        ? `텍스트를 글자 그대로 넣으세요${codeFor("replacement", stack)}`
        : `값을 URL에 넣는 곳에서 이스케이프하세요${codeFor("url", stack)} 여러 세그먼트에 걸치는 값이라면 슬래시 사이를 각각 이스케이프하고 description에 path라고 밝히세요. 스키마의 pattern으로도 막을 수 있지만 지금은 유효한 이름이 거부됩니다.`;
    },
  },
  "value-garbled": {
    summary: "유효한 값이 undefined, [object Object], NaN, 1.2e+06 또는 깨진 텍스트로 나갑니다.",
    why: "호출은 올바른데 백엔드는 엉뚱한 값을 받습니다. 그 값을 저장하거나 다른 대상에 작업할 수 있습니다.",
    headline: (_, tools) => `${toolCount(tools)}가 유효한 값을 깨진 텍스트로 내보냅니다`,
    message(finding) {
      const { before, after } = finding.facts ?? {};
      return `${field(finding)}${before ? `에 ${before} 값을 보냈는데` : "를 생략했는데"} ${after} 텍스트로 나갔습니다.`;
    },
    fix({ variant }, stack) {
      if (variant === "object") return `멤버를 하나씩 보내거나 값을 직렬화하세요${codeFor("json", stack)}`;
      if (variant === "exponent") return `숫자를 정수 형식으로 쓰세요${codeFor("integer", stack)}`;
      return variant === "encoding"
        ? "텍스트를 어디서나 UTF-8로 읽고 쓰세요."
        : `값이 있을 때만 외부 동작에 넣으세요${codeFor("presence", stack)} 모든 호출에 필요하면 필수로 만드세요. 일부에만 필요하면 그런 호출에 isError: true로 답하고, 언제 필요한지 description에 적으세요.`;
    },
  },
};

export const argumentWords: typeof english.argumentWords = {
  title: "인자",
  titleOf: (tool) => `${tool}의 인자`,
  field: "필드",
  advertised: "공개한 기본값",
  leftOut: "생략",
  largest: "가장 큰 수",
  goesTo: "쓰이는 곳",
  required: "필수",
  nothing: "나가지 않음",
  ignored: "무시됨",
  unescaped: "이스케이프 없음",
  placeName,
  changes: (place) => `${place ? placeName(place) : "외부 동작"}에 영향`,
  notSeen: (reason) => `확인 못 함: ${reason}`,
  reasons: {
    "not-run": "핸들러가 실행되지 않음",
    "no-comparison": "비교할 호출이 없음",
    "stopped-early": "핸들러가 먼저 끝남",
    "no-change": "달라진 것이 없음",
    "calls-mixed": "호출을 구분할 수 없음",
    "too-many-actions": "외부 동작이 너무 많음",
    "unknown-protocol": "백엔드가 HTTP가 아님",
    "certificate-refused": "샌드박스의 인증서를 거부함",
  },
  followed: (followed, all) => `필드 ${all}개 중 ${followed}개를 쓰이는 곳까지 추적`,
  noInside: "핸들러 내부는 검사하지 않음",
};
