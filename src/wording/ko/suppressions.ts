import type * as english from "../en/suppressions.js";

export const notices: typeof english.notices = {
  "suppressions-written": ({ file, added, dropped }) =>
    `${file} 파일을 썼습니다. ${added}건을 추가하고 해결된 ${dropped}건을 지웠습니다.`,
  "suppressions-fixed": ({ file, fixed }) =>
    `${file} 파일의 항목 ${fixed}건이 더는 나타나지 않습니다. --prune-suppressions로 지워야 다시 생겼을 때 알 수 있습니다.`,
  "tools-skipped": ({ tools }) => `--skip-tool로 제외한 도구: ${tools}`,
};
