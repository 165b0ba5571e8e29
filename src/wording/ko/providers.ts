import type { FactsOf } from "../facts.js";
import { PROVIDER_CODE, type RestrictionKind, restrictionKind, withCode } from "../schema-fixes.js";
import type { RuleText } from "../types.js";
import { tools } from "./phrases.js";

const AMOUNTS: Record<string, string> = {
  tools: "도구 수",
  fields: "필드 수",
  "optional-fields": "선택 필드 수",
  "union-fields": "유니온 타입 필드 수",
  levels: "중첩 깊이",
  "enum-values": "enum 값의 수",
  characters: "이름과 값의 글자 수",
  "long-enum-characters": "긴 enum 하나의 글자 수",
};

const over = ({ found = "", amount, max }: FactsOf<"provider-unsupported">) =>
  `${AMOUNTS[found]} ${amount}, 한도 ${max}`;
const found = (facts: FactsOf<"provider-unsupported">) => facts.found ?? "";

const IN_PROSE = "서버에서 확인하고, 조건은 설명에 적으세요.";
const FLAT_ROOT = "루트는 단순한 객체로 두고, 선택지는 필드 안으로 옮기세요.";

/** The construct with its object particle, the advice, and what one finding saw. */
const TEXTS: Record<
  RestrictionKind,
  [construct: string, advice: string, detail?: (facts: FactsOf<"provider-unsupported">) => string]
> = {
  "tool-name": ["형식에 맞지 않는 도구 이름을", "도구 이름을 바꾸세요.", found],
  "field-name": ["형식에 맞지 않는 필드 이름을", "필드 이름을 바꾸세요.", found],
  "meta-schema": ["올바르지 않은 스키마를", "해당 키워드를 고치거나, 스키마를 코드에서 생성하세요."],
  "root-keyword": ["루트의 유니온을", FLAT_ROOT, found],
  "root-keyword-removed": ["루트의 유니온이나 조건을", FLAT_ROOT, found],
  keyword: ["지원하지 않는 키워드를", "다른 키워드로 바꾸거나, 서버에서 확인하고 설명에 적으세요.", found],
  "unknown-keyword": [
    "모르는 키워드를",
    "호스트가 스키마를 parametersJsonSchema로 보내게 하거나, 그 키워드를 빼세요.",
    found,
  ],
  "optional-field": ["선택 필드를", "필수로 바꾸고, 생략은 null로 나타내세요."],
  "open-object": ["열린 객체를", "객체를 닫으세요. 맵은 키와 값의 목록으로 바꿔야 합니다."],
  "empty-object": ["필드가 나열되지 않은 객체를", "필드를 나열하거나 키와 값의 목록으로 받으세요."],
  "type-list": ["여러 타입의 나열을", "타입을 하나만 쓰세요."],
  "enum-member": ["지원하지 않는 타입의 enum 값을", "enum 값은 문자열로 쓰세요.", found],
  format: ["지원하지 않는 format을", IN_PROSE, found],
  pattern: ["지원하지 않는 정규식 문법을", IN_PROSE, found],
  tuple: ["튜플을", "각 자리에 이름을 붙이거나, 모든 항목에 같은 스키마를 쓰세요."],
  "no-items": ['"items"가 없는 배열을', "항목의 스키마를 적으세요."],
  "min-items": ['너무 큰 "minItems"를', IN_PROSE, (facts) => `한도 ${facts.found}`],
  recursion: ["재귀 스키마를", "각 항목이 부모를 가리키는 중첩 없는 목록으로 받으세요."],
  "external-ref": ["다른 문서를 가리키는 $ref를", "정의를 스키마 안에 넣으세요."],
  "anyof-siblings": ['"type"이나 "properties"와 나란히 쓴 "anyOf"를', "그 키워드를 각 분기 안으로 옮기세요."],
  "allof-members": ['중첩되거나 서로 충돌하는 "allOf"를', "객체 하나로 합치세요."],
  size: ["한도를 넘는 스키마를", "도구를 나누거나 스키마를 줄이세요.", over],
  "request-size": [
    "한도를 넘는 요청을",
    "한 요청에 보내는 도구나 그 스키마를 줄이세요.",
    (facts) => `이 도구까지 합쳐 ${over(facts)}`,
  ],
};

const OWN_VERBS: Record<string, string> = {
  "root-keyword-removed": "지웁니다",
  "empty-object": "채우지 못합니다",
};

const verb = (kind: string, facts: FactsOf<"provider-unsupported"> = {}) =>
  OWN_VERBS[kind] ?? (facts.evidence === "reported" ? "거부한다는 보고가 있습니다" : "거부합니다");

export const providerUnsupported: RuleText<"provider-unsupported"> = {
  summary: "--profile로 지정한 제공사나 호스트가 도구 정의의 일부를 거부합니다.",
  why: "이런 도구 하나가 대화의 모든 요청을 실패시켜 다른 도구까지 못 쓰게 만들 수 있습니다.",
  headline(finding, amount) {
    const kind = restrictionKind(finding);
    const whose = kind === "request-size" ? "" : `${tools(amount)}: `;
    return `${whose}${finding.layer}에서 ${TEXTS[kind][0]} ${verb(kind, finding.facts)}`;
  },
  message(finding) {
    const { layer, path, facts = {} } = finding;
    const kind = restrictionKind(finding);
    const [construct, , detail] = TEXTS[kind];
    const field = path ? `${path.slice(1)}: ` : "";
    const seen = detail ? `: ${detail(facts)}` : "";
    return `${field}${layer}에서 ${construct} ${verb(kind, facts)}${seen} (${facts.source}, ${facts.date}).`;
  },
  fix(finding) {
    const kind = restrictionKind(finding);
    return withCode(TEXTS[kind][1], PROVIDER_CODE[kind](finding));
  },
};
