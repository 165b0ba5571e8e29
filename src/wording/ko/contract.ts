import type { Finding } from "../../run/types.js";
import type * as english from "../en/contract.js";
import type { FactsOf, FindingOf } from "../facts.js";
import { oneOf } from "../sentences.js";
import type { Translation } from "../types.js";
import { correctors, listingChange } from "./diff.js";
import { field, tools } from "./phrases.js";

const OUTCOMES: Record<string, string> = {
  handled: "처리",
  rejected: "검증 거부",
  refused: "업무 거절",
  error: "오류",
  crashed: "비정상 종료",
  timeout: "시간 초과",
};

const outcome = (name = "") => OUTCOMES[name] ?? name;
const shown = (text: string | undefined) => text || "없음";
const under = (rule: string | undefined) => (rule ? `(${rule})` : "");
const sample = ({ facts, layer }: FindingOf<"contract-broken" | "baseline-changed">) =>
  `${layer ? `${layer} 계층을 거친 ` : ""}${facts?.sample} 샘플`;

const AGREE = "도구를 합의대로 고치거나, 담당자들과 계약을 고치세요.";

const BREACHES: Record<string, string> = {
  "not-rejected": "거부하기로 한 값을 통과시킵니다",
  "not-corrected": "보정하기로 한 값을 거부합니다",
  "wrong-layer": "합의하지 않은 계층에서 보정됩니다",
  "case-verdict": "합의한 케이스를 통과하지 못합니다",
  "case-authorized": "거절해야 할 호출을 허용합니다",
  "in-use": "합의와 다른 기본값을 씁니다",
  overwritten: "검증을 마친 값을 다른 값으로 바꿉니다",
  "case-program-error": "거절해야 할 호출에서 프로그램 오류를 냅니다",
  "case-wrote": "처리를 마친 뒤에야 거절합니다",
  "case-refusal": "케이스와 다른 사유로 거절합니다",
  "case-action-missing": "케이스에 적힌 외부 동작을 하지 않습니다",
  "case-action-body": "케이스와 다른 본문을 보냅니다",
  "case-action-extra": "케이스가 허용하지 않은 외부 동작을 합니다",
  "case-value": "케이스와 다른 값을 받습니다",
};

const difference = oneOf<"baseline-changed">(
  {
    verdict: ({ before, after }, finding) =>
      `${sample(finding)}의 결과가 달라졌습니다(${outcome(before)} → ${outcome(after)}).`,
    arguments: ({ before, after }, finding) =>
      `${sample(finding)}에서 ${field(finding)}의 값이 달라졌습니다(${shown(before)} → ${shown(after)}).`,
    corrector: ({ before, after }, finding) =>
      `${sample(finding)}을 보정하는 주체가 달라졌습니다(${shown(correctors(before))} → ${shown(correctors(after))}).`,
    use: ({ before, after }, finding) =>
      `${sample(finding)}에서 ${field(finding)}가 밖으로 나가는 값이 달라졌습니다(${shown(before)} → ${shown(after)}).`,
    actions: ({ before, after }, finding) =>
      `${sample(finding)}의 외부 동작이 달라졌습니다(${shown(before)} → ${shown(after)}).`,
  },
  "샘플의 동작이 기준선과 다릅니다.",
);

const REVIEWS: Record<string, (amount: number) => string> = {
  date: () => "계약의 재검토 기한이 지났습니다",
  layer: () => "기준선 이후 버전이나 옵션이 바뀌었습니다",
  schema: (amount) => `${tools(amount)}의 스키마가 기준선과 다릅니다`,
  review: (amount) => `${tools(amount)}에 검토가 필요한 변경이 있습니다`,
  safe: (amount) => `${tools(amount)}에 기존 호출과 호환되는 변경이 있습니다`,
  "tool-added": (amount) => `${tools(amount)}가 기준선에 없습니다`,
  "tool-removed": () => "기준선에 있던 도구가 서버에서 사라졌습니다",
  "stale-accept": () => "더는 쓰이지 않는 accept 항목이 있습니다",
};

const valueDiffers = ({ rule, expected, received }: FactsOf<"contract-broken">, finding: Finding) =>
  `${sample(finding)}에서 ${field(finding)}의 값이 합의${under(rule)}와 다릅니다. 기대한 값은 ${shown(expected)}, 수신값은 ${shown(received)}입니다.`;

export const rules: Translation<typeof english.rules> = {
  "contract-broken": {
    summary: "실제 동작이 계약의 정책, 케이스 또는 보정 계층과 다릅니다.",
    why: "담당자들이 서명한 동작이고, 호출하는 쪽은 그 동작을 믿고 있습니다.",
    headline: ({ variant = "" }, amount) =>
      `${tools(amount)}가 ${BREACHES[variant] ?? "합의와 다르게 보정합니다"}`,
    message: oneOf(
      {
        "not-rejected": ({ rule }, finding) =>
          `${sample(finding)}은 계약${under(rule)}대로라면 ${field(finding)} 때문에 거부되어야 하는데 검증을 통과했습니다.`,
        "not-corrected": ({ rule }, finding) =>
          `${sample(finding)}은 계약${under(rule)}대로라면 ${field(finding)}가 보정되어야 하는데 거부되었습니다.`,
        value: valueDiffers,
        unadvertised: ({ received }, finding) =>
          `계약은 스키마에 공개된 기본값만 채우도록 하는데, ${sample(finding)}의 ${field(finding)}에 공개되지 않은 값(${received})이 채워졌습니다.`,
        "in-use": ({ rule, expected, received }, finding) =>
          `${sample(finding)}에서 핸들러가 ${field(finding)}에 채운 값은 ${received}입니다. 합의${under(rule)}한 값은 ${expected}입니다.`,
        overwritten: ({ expected, received }, finding) =>
          `${sample(finding)}에서 ${field(finding)}의 검증된 값은 ${expected}인데, 밖으로 나간 값은 ${received}입니다. 어떤 값을 보내도 마찬가지입니다.`,
        "case-program-error": (_, finding) =>
          `${sample(finding)}은 거절되어야 하는데 프로그램 오류로 끝났습니다.`,
        "case-wrote": ({ action }, finding) =>
          `${sample(finding)}은 거절되어야 하는데, 처리(${action})를 마친 뒤에 오류를 돌려주었습니다.`,
        "case-refusal": ({ refusal }, finding) =>
          `${sample(finding)}의 오류 응답에 합의한 문구("${refusal}")가 없습니다.`,
        "case-action-missing": ({ pattern, action }, finding) =>
          `${sample(finding)}에서 합의한 외부 동작(${pattern})이 일어나지 않았습니다.${action ? ` 실제 동작: ${action}` : ""}`,
        "case-action-body": ({ pattern, member, expected, received }, finding) =>
          member
            ? `${sample(finding)}에서 ${pattern} 본문의 ${member} 값이 합의와 다릅니다. 기대한 값은 ${expected}, 나간 값은 ${shown(received)}입니다.`
            : `${sample(finding)}에서 ${pattern} 본문에 합의한 내용(${expected})이 없습니다.`,
        "case-action-extra": ({ action }, finding) =>
          `${sample(finding)}에서 out이 허용하지 않은 외부 동작(${action})이 일어났습니다.`,
        attested: ({ rule }, finding) =>
          `증적 로그를 보면 ${sample(finding)}의 ${field(finding)}가 합의${under(rule)}와 다르게 처리되었습니다.`,
        "wrong-layer": ({ sample: id, layer, agreed }, finding) =>
          `보정은 ${agreed} 계층만 할 수 있는데, ${layer} 계층이 ${id} 샘플의 ${field(finding)}를 바꿨습니다.`,
        "case-verdict": (facts, finding) =>
          `${sample(finding)}의 기대 결과는 ${outcome(facts.expect)}인데 실제로는 ${outcome(facts.outcome)}입니다.`,
        "case-authorized": (_, finding) => `${sample(finding)}은 거절되어야 하는데 authorize를 통과했습니다.`,
        "case-value": valueDiffers,
      },
      "실제 동작이 합의와 다릅니다.",
    ),
    fix: oneOf(
      {
        "wrong-layer": ({ layer }) => `${layer} 계층의 보정을 끄거나 correctedBy를 다시 합의하세요.`,
        "case-authorized": () =>
          "authorize에서 거절하세요. 핸들러 안에서 검사한다면 --dry-run 없이 실행하세요.",
        "case-verdict": ({ expect, outcome: seen }) =>
          expect === "refused" && seen === "handled"
            ? "데이터를 바꾸기 전에 isError로 거절하세요. 백엔드가 거절하는 구조라면 그 응답을 backend에 적으세요."
            : AGREE,
        "case-program-error": () => "오류를 고치고, 검사에서 사유를 밝혀 거절하게 하세요.",
        "case-wrote": () =>
          "처리하기 전에 검사하세요. 거절할 때도 해야 하는 동작이라면 케이스의 out에 적으세요.",
        "case-action-missing": () => `${AGREE} 핸들러에 실제 응답이 먼저 필요하다면 backend에 적으세요.`,
        overwritten: () =>
          "검증된 값을 그대로 넘기세요. 핸들러가 이 값으로 백엔드의 응답을 가공한다면, 그것이 드러나도록 backend에 더 긴 응답을 적으세요.",
      },
      AGREE,
    ),
  },
  "null-ambiguous": {
    summary: "설명에는 null이 값을 지운다고 되어 있는데, 필드를 생략해도 핸들러는 null을 받습니다.",
    why: "그 필드를 언급하지 않은 호출이 값을 지우거나, null을 보내도 값이 지워지지 않습니다.",
    headline: (_, amount) => `${tools(amount)}가 생략과 null을 구분하지 못합니다`,
    message: (finding) =>
      `설명에는 null이 ${field(finding)}를 지운다고 되어 있는데, 생략했을 때의 수신값도 null입니다.`,
    fix: () =>
      "생략과 null을 구분하세요. zod에서는 null 기본값을 빼고, pydantic 모델에서는 model_fields_set을 읽거나, 값을 지우는 플래그를 따로 두세요.",
  },
  "baseline-changed": {
    summary:
      "샘플의 판정, 수신값, 보정 주체, 사용값 또는 외부 동작이 기록과 다르거나, 기존 호출과 호환되지 않는 변경이 있습니다.",
    why: "스키마가 그대로여도 동작은 바뀔 수 있고, 그러면 호출하는 쪽은 알 길이 없습니다.",
    headline: ({ variant }, amount) => {
      if (variant === "tool-removed") return "기준선에 있던 도구가 서버에서 사라졌습니다";
      if (variant === "breaking") return `${tools(amount)}가 기존 호출과 호환되지 않게 바뀌었습니다`;
      return `${tools(amount)}의 동작이 기준선과 다릅니다`;
    },
    message: (finding) => {
      const { variant, path, facts = {} } = finding;
      const { schema, moved, name } = facts;
      if (variant === "tool-removed") return `기준선에 있는 ${name} 도구가 서버 목록에 없습니다.`;
      if (variant === "breaking") return listingChange(facts, path);
      const context = schema === "changed" ? "스키마도 바뀌었습니다." : "스키마는 그대로입니다.";
      return `${difference(finding)} ${context} ${moved ? `함께 바뀐 것: ${moved}.` : "바뀐 버전이나 옵션은 없습니다."}`;
    },
    fix: ({ facts }) =>
      `${facts?.moved ? `함께 바뀐 것(${facts.moved})부터 살펴보세요. ` : ""}변경을 되돌리거나, 합의한 뒤 --update-baseline으로 실행하세요.`,
  },
  "review-due": {
    summary:
      "재검토 기한이 지났거나, accept 항목이 더는 쓰이지 않거나, 기준선 이후 스키마, 설명, 어노테이션, 정책, 계층의 버전, 프로토콜 또는 옵션이 바뀌었습니다.",
    why: "서명은 그때의 구성에 대한 것입니다. 구성이 바뀌면 샘플이 닿지 않는 곳도 달라질 수 있습니다.",
    headline: ({ variant = "" }, amount) =>
      REVIEWS[variant]?.(amount) ?? `${tools(amount)}의 정책이 기준선과 다릅니다`,
    message: oneOf(
      {
        date: ({ review }) => `계약의 재검토 기한은 ${review}까지였습니다.`,
        layer: ({ moved }) => `기준선 이후 바뀐 것: ${moved}.`,
        schema: ({ places }) => `스키마가 바뀌었습니다(${places}).`,
        review: (facts, { path }) => listingChange(facts, path),
        safe: (facts, { path }) => listingChange(facts, path),
        "agreed-policy": ({ places }) => `계약의 정책이 바뀌었습니다(${places}).`,
        "published-policy": ({ places }) => `도구가 공개한 정책이 바뀌었습니다(${places}).`,
        "tool-added": (_, { tool }) => `${tool} 도구는 기준선 이후에 추가되었습니다.`,
        "tool-removed": ({ name }) => `기준선에 있는 ${name} 도구가 서버 목록에 없습니다.`,
        "stale-accept": ({ rule }, { path }) =>
          `accept의 ${rule}${path ? `(${path})` : ""} 항목에 해당하는 문제가 이제 없습니다.`,
      },
      "계약을 재검토할 때입니다.",
    ),
    fix: oneOf(
      {
        date: () => "담당자들과 계약을 검토하고 다음 기한을 정하세요.",
        safe: () => "--update-baseline으로 기준선에 반영하세요.",
        "stale-accept": () => "같은 문제가 다시 생겼을 때 가려지지 않도록 항목을 지우세요.",
      },
      "담당자들과 변경을 검토한 뒤 --update-baseline으로 실행하세요.",
    ),
  },
};

export const notices: typeof english.notices = {
  "baseline-absent": ({ file }) => `아직 기준선이 없습니다. --update-baseline을 주면 ${file}에 기록합니다.`,
  "baseline-written": ({ file }) => `기준선을 ${file}에 기록했습니다.`,
  "baseline-not-written": ({ file }) => `보낸 샘플이 없어 ${file} 파일은 그대로 두었습니다.`,
  "baseline-lacks": ({ count }) =>
    `기준선에 없는 추적 기록이 ${count}개 있습니다. --update-baseline으로 추가하세요.`,
  "baseline-lacks-uses": ({ count }) =>
    `이번에 확인한 사용 내역 ${count}건이 기준선에 없습니다. --update-baseline으로 추가하세요.`,
  "uses-not-compared": ({ count }) =>
    `기준선의 사용 내역 ${count}건은 이번 실행에서 확인할 수 없어 비교하지 않았습니다.`,
  "contract-narrowed": () => "이번 실행은 계약의 일부만 다룹니다.",
  "evidence-joined": ({ file, joined, missing }) =>
    `추적 기록 ${joined}개의 서버 내부 처리는 argproof가 직접 보지 못했고, 공급사의 로그(${file})에 근거합니다.` +
    (missing === "0" ? "" : ` 나머지 ${missing}개는 로그에 없습니다.`),
  "evidence-contradicted": ({ count, sample }) =>
    `추적 기록 ${count}개(예: ${sample})는 로그가 argproof의 관찰과 어긋나 반영하지 않았습니다.`,
};
