import type * as english from "../en/sandbox.js";

const CONTAINER =
  "네트워크가 없는 일회용 컨테이너(docker run --rm --network none …) 안에서 --live-generated '*' 옵션으로 실행하세요";

export const notices: typeof english.notices = {
  "sandbox-unsupported": ({ system }) =>
    `${system}에서는 Node 26 이상으로 실행되는 서버만 샌드박스에 넣을 수 있습니다. 이 서버는 ${CONTAINER}.`,
  "sandbox-absent": () =>
    `샌드박스에 필요한 bubblewrap(bwrap)이 PATH에 없습니다. 설치하거나(apt install bubblewrap, dnf install bubblewrap) ${CONTAINER}.`,
  "sandbox-broken": ({ detail }) =>
    `샌드박스를 만들지 못했습니다(${detail}). 컨테이너에서는 bubblewrap에 필요한 사용자 네임스페이스가 막혀 있을 수 있습니다. 이를 허용하거나 ${CONTAINER}.`,
  "sandbox-needs-program": ({ program }) => `샌드박스에 필요한 프로그램 ${program}이(가) PATH에 없습니다.`,
  "sandbox-restricted": () =>
    "이 시스템은 샌드박스에 필요한 사용자 네임스페이스를 막고 있습니다. 다음 명령으로 허용하세요: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0",
  "sandbox-needs-node": ({ version, detail }) =>
    `샌드박스를 쓰려면 서버를 Node 26 이상으로 실행하세요. 현재 버전은 ${version}이며, 이 환경에서는 bubblewrap을 쓸 수 없습니다(${detail}).`,
  "sandbox-limit": ({ limit }) =>
    `서버가 샌드박스의 한도(${limit})를 넘어 종료되었으므로 이 샘플은 추적하지 못했습니다. 메모리와 파일 한도는 ARGPROOF_SANDBOX_MB로 정합니다.`,
  "sandbox-leaks": ({ doors }) =>
    `샌드박스가 자체 검사를 통과하지 못해 사용하지 않았습니다. 막히지 않은 경로: ${doors}. PATH에 있는 bwrap과 node를 확인하거나 ${CONTAINER}.`,
  "sandbox-no-start": ({ detail }) =>
    `서버가 샌드박스 밖에서는 시작되지만 안에서는 시작되지 않습니다. 샌드박스 안에서는 런타임과 프로젝트만 보이고, 응답은 모의 백엔드가 대신합니다. 서버가 읽는 다른 경로는 --sandbox-read PATH로, 필요한 응답은 argproof.yaml의 backend로 지정하세요. 서버 출력: ${detail}`,
  "sandbox-needs-service": ({ address, detail }) =>
    `서버가 샌드박스 안에서 시작되지 않습니다. ${address}에 연결하려 하지만 모의 백엔드는 HTTP만 지원합니다. -- sh -c 'START-SERVICE && exec SERVER'처럼 명령에서 그 서비스를 먼저 시작하면 서비스도 샌드박스 안에서 실행됩니다. 서버 출력: ${detail}`,
  "listed-from-stand-in": () =>
    "서버가 도구 목록을 내기 전에 요청을 보냈고 모의 백엔드의 응답을 받았습니다. 실제 백엔드에서는 도구 목록이 다를 수 있습니다.",
  "sandbox-unseen": ({ detail }) =>
    `샌드박스에서는 유효한 샘플도 검증 통과를 확인하기 전에 오류로 끝났습니다. 그래서 다른 샘플의 오류를 거부로 볼 수 없습니다. 오프라인에서 동작하는 example을 지정하거나 테스트용 인스턴스에서 --live를 쓰세요. 오류 내용: ${detail}`,
};
