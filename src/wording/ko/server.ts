import type { Finding } from "../../run/types.js";
import type * as english from "../en/server.js";
import type { FindingOf } from "../facts.js";
import { fixFor } from "../fixes.js";
import type { Translation } from "../types.js";
import { keywordFor } from "../use-fixes.js";
import { field, placeName, tools as toolCount } from "./phrases.js";

const PARSES_TEXT = "mcp 패키지는 타입이 str만이 아닌 매개변수의 JSON 텍스트를 파싱합니다.";
const TO_TAKE_QUOTED = 'onQuoted: "convert" 정책을 주면 enforce와 guard가 "false"를 false로 받습니다.';
const OR_ACCEPT = "의도한 것이면 description에 밝히고 argproof.yaml의 accept에 적으세요.";

export const offer: typeof english.offer = ({ by, policy }) => {
  if (by === "enforce")
    return `또는 argproof의 enforce(server${policy ? `, { ${policy} }` : ""}) 한 줄을 더하면 모든 도구에 적용됩니다.`;
  return `또는 서버는 그대로 두고 ${policy ? `계약의 policy에 ${policy}를 적은 뒤 ` : ""}argproof guard를 거쳐 실행하세요.`;
};

export const unvalidated: typeof english.unvalidated = {
  headline: (tools) => `${toolCount(tools)}가 스키마에 맞지 않는 인자를 받아들입니다`,
  fix: {
    enforce:
      '모든 호출을 한곳에서 스키마로 검사하세요. import { enforce } from "argproof"를 넣고 connect 전에 enforce(server)를 호출하면 됩니다. 그러면 지금은 통과하는, 타입이 틀리거나 모르는 키가 있는 호출이 거부됩니다. "10"을 계속 10으로 받으려면 { onQuoted: "convert" }를 넘기세요.',
    guard:
      "핸들러가 동작하기 전에 모든 호출을 스키마로 검사하고, 잘못된 호출에는 isError: true로 답하세요. 또는 서버는 그대로 두고 argproof guard -- COMMAND로 실행하세요. 그러면 지금은 통과하는, 타입이 틀리거나 모르는 키가 있는 호출이 거부됩니다.",
  },
};

function who({ layer }: Finding, tools: number, what: string): string {
  return layer ? `${layer} 계층이 ${toolCount(tools)}에서 ${what}` : `${toolCount(tools)}가 ${what}`;
}

const given = (finding: Finding, sent?: string) =>
  `${field(finding)}${sent === undefined ? "를 생략했는데" : `에 ${sent} 값을 보냈는데`}`;

function became(finding: FindingOf<"valid-changed">): string {
  const { before, after, shownBy, place } = finding.facts ?? {};
  if (shownBy === undefined)
    return `${field(finding)}의 값이 바뀌었습니다: ${before ?? "생략"} → ${after ?? "제거됨"}.`;
  return shownBy === "action"
    ? `${given(finding, before)} ${after ? `${after} 값으로` : "이 필드 없이"} 외부 요청이 나갔습니다${place ? `(${placeName(place)})` : ""}.`
    : `${given(finding, before)} 서버가 ${after ? `${after} 값을 받았을` : "이 필드가 없을"} 때와 똑같이 동작했습니다.`;
}

function broke(finding: FindingOf<"invalid-succeeded">): string {
  const { value = "생략", keyword } = finding.facts ?? {};
  return `${field(finding)}의 값(${value})은 ${keyword} 조건에 어긋나는데도`;
}

function howAccepted({ variant, facts = {} }: FindingOf<"invalid-accepted">): string {
  if (variant === "validator")
    return "검증기를 통과했습니다. 그 뒤에 다른 검사가 있는지는 확인하지 못했습니다";
  if (facts.shownBy === undefined) return "통과했습니다";
  const how = facts.as ? `${facts.as} 값으로` : facts.value === undefined ? "이 필드 없이" : "그대로";
  return `${how} 외부 요청이 나갔습니다`;
}

const inLayer = ({ layer }: Finding) =>
  `${layer}에서 이 동작을 끄거나, 계약의 policy와 correctedBy로 합의하세요.`;

export const rules: Translation<typeof english.rules> = {
  "invalid-accepted": {
    summary: "공개한 스키마에 어긋나는 값이 그대로 처리됐습니다.",
    why: "모델과 호스트는 스키마를 믿습니다. 핸들러까지 스키마를 믿으면 아무도 검사하지 않은 값으로 동작하게 됩니다.",
    headline({ variant }, tools) {
      if (variant === "validator")
        return `${toolCount(tools)}의 검증기가 스키마에 어긋나는 값을 통과시킵니다`;
      return `${toolCount(tools)}가 ${variant === "format" ? "format에 맞지 않는 문자열을 받습니다" : "스키마가 금지한 값을 처리합니다"}`;
    },
    message: (finding) => `${broke(finding)} ${howAccepted(finding)}.`,
    fix: (finding, stack) =>
      finding.variant === "format"
        ? "format은 검사하지 않으면 힌트일 뿐입니다. 직접 검사하거나 pattern을 추가하세요. 그러면 지금은 유효한 다른 문자열이 거부됩니다."
        : fixFor(finding, stack, {
            "low-level": "저수준 Server는 아무것도 검사하지 않습니다. 핸들러가 동작하기 전에 검증하세요.",
            "python-low-level": "@server.call_tool()의 validate_input을 켜 두세요.",
            zod: "제약을 zod 타입 자체에 넣으세요. .meta()에 적은 제약은 공개만 되고 검사되지 않습니다.",
            pydantic:
              "제약을 Field(…) 자체에 넣으세요. json_schema_extra에 적은 제약은 공개만 되고 검사되지 않습니다.",
            other: "핸들러가 동작하기 전에 공개한 스키마로 검증하세요.",
          }),
  },
  "invalid-succeeded": {
    summary: "응답만 볼 수 있는 상황에서, 스키마에 어긋나는 값이 isError 없는 결과를 받았습니다.",
    why: "서버가 잘못된 값으로 동작했거나, 호스트가 성공으로 여기는 방식으로 거부한 것입니다.",
    headline: (finding, tools) =>
      who(
        finding,
        tools,
        finding.variant === "taken"
          ? "스키마가 금지한 값을 받아들입니다"
          : "스키마가 금지한 값에 isError 없이 답합니다",
      ),
    message: (finding) =>
      finding.variant === "taken"
        ? `${broke(finding)} 유효한 호출과 같은 응답이 왔습니다.`
        : `${broke(finding)} 응답에 isError가 없습니다. 값을 받아들였거나 isError 없이 거부한 것입니다.`,
    fix: ({ variant }) =>
      variant === "taken"
        ? "공개한 스키마로 먼저 검증하고 isError: true로 답하세요."
        : "값을 받아들였다면 공개한 스키마로 먼저 검증하세요. 거부했다면 그 결과에 isError: true를 넣으세요.",
  },
  "invalid-replaced": {
    summary: "잘못된 값이 알림 없이 올바른 값으로 바뀌었습니다.",
    why: "모델은 실수를 알지 못한 채, 결과를 자기가 요청한 것의 답으로 받아들입니다.",
    headline: (finding, tools) => who(finding, tools, "잘못된 값을 알리지 않고 다른 값으로 바꿉니다"),
    message: became,
    fix: (finding, stack) =>
      fixFor(finding, stack, {
        layer: inLayer(finding),
        zod: ".catch()나 범위 보정을 없애세요. .default()는 빠진 값만 채우고 잘못된 값은 거부합니다.",
        valibot:
          "v.fallback()을 없애세요. v.optional(schema, value)는 빠진 값만 채우고 잘못된 값은 거부합니다.",
        pydantic:
          "pydantic은 날짜나 기간 자리에 숫자도 받습니다. BeforeValidator에서 거부하거나 fastmcp라면 strict_input_validation=True로 설정하세요. 직접 만든 validator는 다른 값을 돌려주지 말고 ValueError를 일으켜야 합니다.",
        other: "대체값이나 범위 보정 대신 isError: true로 거부하세요.",
      }),
  },
  "meaning-changed": {
    summary:
      '변환으로 뜻이 바뀌었습니다. "false"가 true로, null이 0으로, 유효한 문자열이 다른 타입으로 바뀐 경우입니다.',
    why: '모든 값을 따옴표로 감싸는 호스트가 있습니다. 값이 있는지만 보고 판정하면 force: "false"가 참이 되어 데이터가 지워집니다.',
    headline: (finding, tools) =>
      who(
        finding,
        tools,
        finding.variant === "parsed"
          ? "유효한 문자열을 다른 타입으로 파싱합니다"
          : "값을 뜻이 다른 값으로 변환합니다",
      ),
    message: became,
    fix: (finding, stack) =>
      finding.variant === "parsed"
        ? fixFor(finding, stack, {
            pydantic: `${PARSES_TEXT} 타입을 str로만 적으세요.`,
            other:
              "스키마가 문자열을 허용하는 곳에서는 값을 그대로 두세요. JSON 텍스트는 문자열일 수 없는 필드에서만 파싱하세요. 그 자리에 객체 대신 JSON 텍스트를 보내던 쪽은 객체를 보내야 합니다.",
          })
        : fixFor(finding, stack, {
            layer: inLayer(finding),
            zod: `z.coerce를 없애 타입이 틀린 값이 거부되게 하세요. ${TO_TAKE_QUOTED}`,
            pydantic:
              "StrictBool을 쓰고, 숫자에는 bool과 str을 거부하는 BeforeValidator를 쓰세요(StrictInt는 10.0도 거부합니다). fastmcp에서는 strict_input_validation=True로 설정하세요.",
            other: `쓰기 전에 타입을 검사하고, 틀리면 isError: true로 거부하세요. ${TO_TAKE_QUOTED}`,
          }),
  },
  "value-converted": {
    summary:
      '뜻은 같지만 공개하지 않은 보정이 있었습니다. "10"을 10으로 바꾸거나 null을 생략으로 취급한 경우입니다.',
    why: "호출하는 쪽이 모르는 사이에 이 보정에 의존하다가 SDK, 검증기, 호스트가 바뀌면 깨집니다.",
    headline(finding, tools) {
      if (finding.variant === "taken-as-omitted")
        return who(finding, tools, 'null이나 ""를 알리지 않고 생략으로 취급합니다');
      if (finding.variant === "normalised")
        return who(finding, tools, "스키마가 금지한 문자열의 표기를 고쳐서 받습니다");
      if (finding.variant === "renamed") return who(finding, tools, "공개하지 않은 이름의 키를 받습니다");
      return who(finding, tools, "타입이 틀린 값을 알리지 않고 변환합니다");
    },
    message: (finding) =>
      finding.variant === "renamed" && !finding.facts?.shownBy
        ? `${field(finding)}가 다른 이름으로 전달됐습니다.`
        : became(finding),
    fix: (finding, stack) =>
      finding.layer
        ? inLayer(finding)
        : `${fixFor(finding, stack, {
            zod: "z.coerce, z.preprocess, .catch()를 없애세요.",
            pydantic: "엄격한 타입이나 fastmcp의 strict_input_validation=True를 쓰세요.",
            other: "isError: true로 값을 거부하세요.",
          })} 그러면 이 보정에 의존하던 호출은 실패합니다. 보정을 유지하려면 argproof.yaml의 policy로 합의하세요.`,
  },
  "valid-changed": {
    summary:
      "유효한 값이 달라져서 도착했습니다. 앞뒤 공백 제거, 2^53을 넘는 정수의 반올림, 서버의 키 이름 변경은 참고로 표시합니다.",
    why: "공백 제거나 변환은 스키마에 드러나지 않아, 호출하는 쪽은 핸들러가 어떤 값으로 동작하는지 알 수 없습니다.",
    headline(finding, tools) {
      if (finding.variant === "rounded") return who(finding, tools, "2^53을 넘는 정수를 반올림합니다");
      if (finding.variant === "trimmed") return who(finding, tools, "문자열의 앞뒤 공백을 지웁니다");
      if (finding.variant === "renamed") return who(finding, tools, "키 이름을 도중에 바꿉니다");
      return who(finding, tools, "유효한 값을 도중에 바꿉니다");
    },
    message: (finding) =>
      finding.facts?.to ? `${field(finding)}의 이름이 바뀌었습니다(${finding.facts.to}).` : became(finding),
    fix: (finding, stack) =>
      finding.variant === "rounded"
        ? "2^53보다 작은 maximum을 공개하면 더 큰 값은 거부됩니다. 그보다 클 수 있는 id는 문자열로 받아야 하며, 이때는 호출 형식이 바뀝니다."
        : finding.variant === "offset"
          ? "시각의 오프셋을 유지하거나, 오프셋을 버리기 전에 UTC로 변환하세요."
          : fixFor(finding, stack, {
              layer: inLayer(finding),
              zod: `.trim()이나 .transform()을 없애 값이 보낸 그대로 도착하게 하세요. ${OR_ACCEPT}`,
              other: `값을 보낸 그대로 쓰세요. ${OR_ACCEPT}`,
            }),
  },
  "valid-rejected": {
    summary: "스키마에 드러나지 않는 제약이 서버에 있습니다.",
    why: "스키마를 정확히 따른 모델도 실패하고, 어떻게 고쳐야 할지 추측할 수밖에 없습니다.",
    headline(finding, tools) {
      if (finding.variant === "optional") return who(finding, tools, "선택 필드를 생략한 호출을 거부합니다");
      if (finding.variant === "no-arguments")
        return who(finding, tools, "arguments가 없는 호출을 거부합니다");
      if (finding.variant === "non-ascii") return who(finding, tools, "ASCII가 아닌 텍스트에서 실패합니다");
      return who(
        finding,
        tools,
        `스키마가 허용하는 ${finding.variant === "unknown-key" ? "추가 키를" : "호출을"} 거부합니다`,
      );
    },
    message: (finding) =>
      finding.variant === "optional"
        ? `${field(finding)}는 스키마에서 선택 항목인데, 생략하면 이 필드를 지목하는 오류가 납니다.`
        : finding.facts?.before
          ? `${field(finding)}에 스키마가 허용하는 ${finding.facts.before} 값을 보냈는데 핸들러가 외부 동작 전에 실패했습니다.`
          : `스키마는 이 ${finding.path ? field(finding) : "인자"}를 허용하지만 서버가 거부했습니다.`,
    fix(finding, stack) {
      if (finding.variant === "no-arguments")
        return "arguments가 없으면 {}로 취급하세요. McpServer는 @modelcontextprotocol/sdk 1.32.0부터 그렇게 합니다.";
      if (finding.variant === "non-ascii")
        return "텍스트는 UTF-8로 읽고 쓰고, 헤더에 넣을 때는 인코딩하세요. ASCII만 받는다면 pattern에 적으세요.";
      if (finding.variant === "optional")
        return '항상 필요하면 "required"에 넣으세요. 때때로만 필요하면 "Required unless filename is given"처럼 언제 필요한지 description에 적으세요.';
      if (finding.variant === "unknown-key") return '"additionalProperties": false를 공개하세요.';
      return fixFor(finding, stack, {
        pydantic: `제약을 Field(…)에 넣어 공개하세요. ${PARSES_TEXT} StrictInt는 JSON Schema가 정수로 보는 10.0을 거부합니다.`,
        zod: ".refine()이나 .transform() 안의 검사는 공개되지 않습니다. 가능하면 .min(), .regex(), z.enum()을 쓰고, 아니면 .describe()에 규칙을 적은 뒤 argproof.yaml에 그 규칙에 맞는 example과 accept를 적으세요.",
        other:
          "맞는 키워드가 있으면 제약을 스키마에 넣고, 없으면 description에 밝히고 argproof.yaml의 accept에 적으세요.",
      });
    },
  },
  "key-dropped": {
    summary: "모르는 키가 사라졌습니다. 그 때문에 무해한 호출이 쓰기로 바뀌는 것을 확인했다면 오류입니다.",
    why: "모델은 키를 잘못 적곤 합니다. dry_run이 버려지면 dryRun은 기본값이 되고 호출은 실제로 실행됩니다.",
    headline: (finding, tools) =>
      who(
        finding,
        tools,
        finding.variant === "writes"
          ? "잘못 적은 키를 버려 무해한 호출을 쓰기로 바꿉니다"
          : "모르는 키를 무시합니다",
      ),
    message(finding) {
      const dropped = finding.facts?.shownBy
        ? became(finding)
        : `${field(finding)}가 아무 알림 없이 버려졌습니다.`;
      return finding.variant === "writes"
        ? `${dropped} 키를 바르게 적으면 일어나지 않는 쓰기가 일어났습니다.`
        : dropped;
    },
    fix: (finding, stack) =>
      fixFor(finding, stack, {
        layer: inLayer(finding),
        fastmcp:
          "parameters를 모든 깊이에서 엄격하게 만드세요. zod 4는 z.strictObject({…}), zod 3은 .strict(), valibot은 v.strictObject({…})입니다.",
        argproof: 'onUnknownKey: "reject"로 설정하세요.',
        zod4: "registerTool에 z.strictObject({…}) 자체를 넘기세요. shape로는 엄격해지지 않으며, 중첩된 객체도 마찬가지입니다.",
        zod3: "registerTool에 .shape가 아니라 z.object({…}).strict() 자체를 넘기세요(SDK 1.22 이상). 중첩된 객체도 마찬가지입니다.",
        valibot: "모든 깊이에서 v.strictObject({…})를 쓰세요.",
        arktype: '모든 깊이의 타입에 "+": "reject"를 추가하세요.',
        "python-fastmcp":
          '모델마다 model_config = ConfigDict(extra="forbid")를 지정하세요. mcp 패키지의 최상위 키는 도구를 정의하기 전에 ArgModelBase.model_config["extra"] = "forbid"로 설정하세요. ArgModelBase는 mcp.server.fastmcp.utilities.func_metadata에 있습니다.',
        other:
          '"additionalProperties": false를 공개하고 모르는 키를 거부하세요. zod 4는 z.strictObject({…}), zod 3은 .strict()입니다.',
      }) + (finding.layer ? "" : " 그러면 지금은 통과하는, 모르는 키가 있는 호출이 거부됩니다."),
  },
  "default-differs": {
    summary: "채워진 값이 공개한 기본값과 다릅니다.",
    why: "모델은 자기가 읽은 기본값을 원해서 필드를 생략하는데, 다른 값이 적용됩니다.",
    headline: (finding, tools) => who(finding, tools, "공개한 것과 다른 기본값을 채웁니다"),
    message: (finding) =>
      `${became(finding)} ${finding.variant === "prose" ? "설명에 적힌" : "공개한"} 기본값은 ${finding.facts?.default}입니다.`,
    fix: (finding, stack) =>
      finding.facts?.shownBy
        ? "핸들러의 기본값과 공개한 기본값을 일치시키세요. 스키마에 한 번만 적고 핸들러는 검증된 인자를 쓰는 것이 가장 좋습니다."
        : fixFor(finding, stack, {
            layer: inLayer(finding),
            zod: "기본값은 .default()에 한 번만 적고, .meta()나 변환에 다시 적지 마세요.",
            other: "스키마와 검사를 하나의 선언에서 만들어 기본값을 한 번만 적으세요.",
          }),
  },
  "default-not-applied": {
    summary: "기본값을 공개했지만 핸들러는 아무 값도 받지 못했습니다.",
    why: "JSON Schema의 default는 참고 정보일 뿐입니다. 핸들러가 적용하지 않으면 아무도 적용하지 않습니다.",
    headline: (finding, tools) => who(finding, tools, "공개한 기본값을 채우지 않습니다"),
    message: (finding) =>
      `${field(finding)}의 기본값은 ${finding.facts?.default}이지만 핸들러는 아무 값도 받지 못했습니다.`,
    fix: (finding, stack) =>
      fixFor(finding, stack, {
        zod: ".default(value)를 맨 뒤에 쓰세요. 필드에 기본값이 있는 객체라면 zod 4에서는 .prefault({})를 쓰세요.",
        "python-low-level": "arguments.get(name, default)처럼 핸들러에서 적용하세요.",
        other: "핸들러에서 적용하세요.",
      }),
  },
  "default-hidden": {
    summary: "공개한 기본값이 없는데 값이 채워졌습니다.",
    why: "필드를 생략하면 어떻게 되는지 모델이 알 수 없습니다.",
    headline: (finding, tools) => who(finding, tools, "스키마에 없는 값을 채웁니다"),
    message: became,
    fix: (finding, stack) =>
      finding.facts?.shownBy
        ? `기본값을 핸들러에서 스키마로 옮기세요${keywordFor("default", stack)}`
        : fixFor(finding, stack, {
            layer: inLayer(finding),
            zod: "변환이나 z.coerce 대신, 스키마에 공개되는 .default(value)를 쓰세요.",
            pydantic:
              "default_factory는 공개되지 않습니다. 일반 기본값을 주거나 json_schema_extra에 추가하세요.",
            other: '그 값을 필드의 "default"로 공개하세요.',
          }),
  },
  "server-crashed": {
    summary: "샘플 때문에 서버가 종료됐습니다. 서버를 다시 시작하고 점검을 이어 갑니다.",
    why: "모델이 한 번만 실수해도 남은 대화 내내 서버의 모든 도구를 쓸 수 없게 됩니다.",
    headline: (_, tools) => `${toolCount(tools)}에서 호출 하나로 서버가 종료됩니다`,
    message: () => "이 호출에서 서버의 프로세스나 연결이 끊겼습니다.",
    fix: () => "쓰기 전에 검증하고, 콜백이나 await하지 않는 프로미스에서 나중에 발생하는 예외도 잡으세요.",
  },
  "no-answer": {
    summary: "샘플 때문에 서버가 멈췄거나 응답이 오지 않았습니다. 서버를 다시 시작하고 점검을 이어 갑니다.",
    why: "호스트는 제한 시간까지 기다리고, 모델은 아무것도 알지 못합니다.",
    headline: (finding, tools) => who(finding, tools, "호출에 응답하지 않습니다"),
    message: () => "제한 시간 안에 응답이 오지 않았습니다.",
    fix: () => "실패하더라도 isError: true로 반드시 응답하세요. 도구가 느릴 뿐이라면 --timeout을 늘리세요.",
  },
  "wrong-error-channel": {
    summary: "잘못된 인자에 JSON-RPC 오류로 답했습니다. 명세는 isError 결과를 요구합니다.",
    why: "호스트는 isError 결과를 모델에게 보여 주므로 모델이 호출을 고칠 수 있습니다. JSON-RPC 오류는 모델에 전달되지 않을 수 있습니다.",
    headline: (finding, tools) => who(finding, tools, "잘못된 인자에 JSON-RPC 오류로 답합니다"),
    message: () => "잘못된 인자에 JSON-RPC 오류가 돌아왔습니다.",
    fix: (finding, stack) =>
      fixFor(finding, stack, {
        fastmcp: "이 오류는 사용자 코드보다 앞서 fastmcp가 직접 던집니다. McpServer는 isError로 답합니다.",
        sdk1: "@modelcontextprotocol/sdk를 1.21.0 이상으로 올리면 isError로 답합니다.",
        other: "검증 오류를 잡아서 { content: […], isError: true }를 반환하세요.",
      }),
  },
};
