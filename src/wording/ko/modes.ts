import type * as english from "../en/modes.js";
import { INSIDE_IMAGE } from "../en/modes.js";

const HOW_TO_GO_LIVE =
  "실제 핸들러를 실행하려면 --live(직접 준 샘플) 또는 --live-generated로 도구를 지정하세요.";
const ASK_FOR_EXAMPLE = "정상 동작하는 호출을 argproof.yaml의 example에 적거나 --samples로 직접 보내세요.";

export const notices: typeof english.notices = {
  "not-held:no-tap": () =>
    "이 서버 안의 인자는 볼 수 없습니다. Node·Python SDK를 쓰고, 시작 과정에서 환경 변수를 그대로 넘기는 서버여야 합니다.",
  "not-held:own-dispatcher": () => "서버가 자체 코드로 호출을 분배하므로 핸들러를 가로챌 수 없습니다.",
  "not-held:dispatcher-replaced": () =>
    "서버가 SDK의 tools/call 핸들러를 교체하므로 핸들러를 가로챌 수 없습니다.",
  "not-held:method-overridden": () =>
    "서버가 핸들러로 가는 길목의 SDK 메서드를 재정의하므로 핸들러를 가로챌 수 없습니다.",
  "not-held:transport-wrapped": () =>
    "서버의 자체 코드가 SDK보다 먼저 호출을 보므로 핸들러를 가로챌 수 없습니다.",
  "not-held:middleware": () => "tools/call에 미들웨어가 있어 핸들러를 가로챌 수 없습니다.",
  "not-held:unknown-tool": () => "목록에는 있지만 관찰 코드(tap)가 이 도구의 핸들러를 찾지 못했습니다.",
  "not-held:canary-failed": () =>
    "시험 호출이 관찰 코드(tap)에서 멈추지 않아, 어떤 핸들러도 가로챘다고 보지 않습니다.",
  "remote-server": () =>
    `원격 서버는 핸들러를 가로채거나 샌드박스에서 실행할 수 없어 스키마만 확인했습니다. --profile과 --through도 호출 없이 쓸 수 있습니다. 코드가 있다면 -- 뒤에 서버 실행 명령을 적으세요. ${HOW_TO_GO_LIVE} 보낼 호출은 --plan으로 미리 볼 수 있습니다.`,
  "in-container": () =>
    `컨테이너에서 도는 서버는 관찰 코드(tap)를 붙이거나 샌드박스에서 실행할 수 없습니다. Node가 있는 이미지라면 그 안에서 점검하세요:\n${INSIDE_IMAGE}`,
  "not-tools": ({ prompts, templates }) =>
    `프롬프트 ${prompts}개와 리소스 템플릿 ${templates}개는 확인하지 않았습니다. argproof는 도구만 점검합니다.`,
  "http-unconfined": () =>
    `HTTP 서버는 bubblewrap이 있고, URL이 localhost이며, 사용자 네임스페이스를 중첩할 수 있을 때만 샌드박스에서 실행됩니다. 이 서버는 stdio로 검사하세요. ${HOW_TO_GO_LIVE}`,
  "generated-not-sent": () =>
    "생성한 샘플은 보내지 않았습니다. --live-generated를 쓰면 실제 핸들러로 보냅니다.",
  "nothing-live": () =>
    "핸들러는 실행되지 않았습니다. --live는 직접 준 샘플과 계약의 케이스만 보내는데, 하나도 없었습니다.",
  "base-failed": ({ sample }) => `기본 샘플(${sample})이 핸들러에 도달하지 못했습니다. ${ASK_FOR_EXAMPLE}`,
  "base-unseen": ({ sample }) =>
    `기본 샘플(${sample})부터 오류가 나서 다른 오류로는 아무것도 판단할 수 없습니다. ${ASK_FOR_EXAMPLE}`,
  "handler-stalled": ({ detail }) =>
    `핸들러가 모든 유효한 샘플을 아무 동작 없이 오류로 끝내, 필드를 추적하지 못했습니다. ${ASK_FOR_EXAMPLE} 오류 내용: ${detail}`,
  "schema-unusable": () => "스키마에 결함이 있어 샘플을 만들지 못했습니다.",
  "schema-too-slow": () =>
    "스키마로 값을 검사하는 데 너무 오래 걸렸습니다. 대개 역추적이 심한 pattern이나, 겹겹이 불어나는 유니언·참조가 원인입니다.",
  "tool-changed": () => "점검 도중 도구가 바뀌거나 사라졌습니다. 처음 받은 목록을 기준으로 판정했습니다.",
  "tools-added": ({ tools }) =>
    `점검 도중에 추가되어 확인하지 못한 도구가 있습니다: ${tools}. 서버를 연결하기 전에 등록하세요.`,
  "stdout-noise:glued": () =>
    "서버가 stdout에서 메시지 앞에 줄바꿈 없이 텍스트를 썼습니다. argproof는 건너뛰고 읽었지만 SDK 클라이언트는 그 메시지를 놓칩니다. 로그는 stderr로 보내세요.",
  "stdout-noise:line": () =>
    "서버나 서버를 시작하는 프로그램이 MCP 메시지가 아닌 줄을 stdout에 썼습니다. 이를 오류로 보고하는 호스트도 있습니다. 로그는 stderr로 보내세요.",
  "not-forwarded": () => "서버로는 전달하지 않았습니다.",
  "nothing-sent": () => "이 도구에는 샘플을 하나도 보내지 않았습니다.",
  "dry-run-only": () => "--dry-run 때문에 건너뛰었습니다. 이 옵션을 빼면 샌드박스에서 실행합니다.",
  "started-outside": () =>
    "서버가 처음에 샌드박스에서 시작되지 않아 밖에서 한 번 시작했습니다. 밖에서는 호출을 보내지 않았습니다.",
  "sandbox-no-tools": () => "샌드박스 안에서는 서버의 도구 목록이 비어 있어 샌드박스를 쓰지 않았습니다.",
  "restarted-unconfined": ({ count }) =>
    `호출 때문에 서버가 거듭 종료되거나 멈춰, 서버의 시작 코드가 샌드박스 밖에서 ${count}번 실행되었습니다.`,
  "handler-ran": () =>
    "가로채지 못한 호출이 성공했으므로 핸들러가 실행되었습니다. 일부 호출이 관찰 코드(tap)가 없는 프로세스로 전달됩니다.",
  "unsent:handler-ran": () => "핸들러가 실행되어 모의 실행을 중단했습니다. 나머지 샘플은 보내지 않았습니다.",
  "not-followed:closed": () => "핸들러가 실행되는 동안 서버가 종료되어 더 추적하지 못했습니다.",
  "not-followed:timeout": () => "핸들러가 제한 시간 안에 끝나지 않아 더 추적하지 못했습니다.",
  "not-followed:unsent": () => "서버가 여러 번 종료되거나 멈춰, 이 샘플로는 핸들러를 실행하지 않았습니다.",
  "answered-by-state": ({ count, detail }) =>
    `서버가 인자가 아니라 자신의 상태에 따라 응답하여 샘플 ${count}개를 판정하지 못했습니다: ${detail}`,
  "fields-unexercised": ({ list }) =>
    `다음 필드가 들어간 호출이 모두 거부되어 이 필드는 검사하지 못했습니다: ${list}. 이 필드를 넣은 정상 호출을 argproof.yaml에 도구의 example로 적으세요.`,
  "not-json": () => "보내지 않았습니다. JSON이 아닌 텍스트는 호스트만 받을 수 있습니다.",
  "answered-before-handler": () => "핸들러에 들어가지 않았는데 성공 결과가 왔습니다.",
  "no-verdict": () => "서버가 답하는 대신 추가 입력을 요청했습니다.",
  "calls-lost": ({ detail }) => `일부 호출은 판정을 얻지 못했습니다: ${detail}`,
  "unsent:not-held": () =>
    "일부 샘플은 보내지 않았습니다. 재시작한 뒤나 다른 호출자로 접속했을 때 도구가 목록에 없거나 핸들러를 가로챌 수 없었습니다.",
  "unsent:too-many-failures": () => "서버가 너무 자주 종료되거나 멈춰서 일부 샘플은 보내지 않았습니다.",
  "unsent:no-restart": () => "서버가 다시 시작되지 않아 일부 샘플은 보내지 않았습니다.",
  "unexplained-crash": ({ detail }) =>
    `점검 도중 서버가 종료됐지만 샘플 하나만으로는 재현되지 않았습니다: ${detail}`,
  "restart-failed": ({ detail }) => `서버가 다시 시작되지 않았습니다. ${detail}`,
};
