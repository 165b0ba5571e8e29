import type { fleet as english } from "../en/fleet.js";

export const fleet: typeof english = {
  title: (servers, config) => `${config}의 서버 ${servers}개`,
  server: "서버",
  verdict: "판정",
  depth: "확인 깊이",
  worstCause: "가장 심각한 원인",
  notStarted: "시작 실패",
  disabled: "꺼져 있음",
  depthOf: { live: "실제 실행", sandbox: "격리 실행", "dry-run": "모의 실행", skipped: "스키마만" },
  followed: (followed, fields) => `필드 ${followed}/${fields}개`,
  tally: {
    failed: (amount) => `부적합 ${amount}개`,
    "not-started": (amount) => `시작 실패 ${amount}개`,
    incomplete: (amount) => `확인 미완료 ${amount}개`,
    passed: (amount) => `적합 ${amount}개`,
  },
  hint: "한 서버의 결과는 --server NAME으로, 전체 결과는 --verbose나 --out report.html로 볼 수 있습니다.",
  reports: "서버별 보고서",
  noScript: "서버별 보고서를 열려면 JavaScript가 필요합니다.",
  notStartedInBoth: "한쪽 이상에서 시작하지 못함",
  compared: (different, servers) =>
    `서버 ${servers}개 ${different > 0 ? `중 ${different}개 변경` : "모두 변경 없음"}`,
};
