import type * as english from "../en/samples.js";
import type { NoticeText, Translation } from "../types.js";

export const notices: Translation<typeof english.notices, NoticeText> = {
  "no-base-sample": () =>
    "스키마에 맞는 인자를 만들지 못했습니다. 계약 파일에 `example`을 적거나 --samples를 쓰세요.",
  "example-invalid": () => "계약 파일의 `example`이 도구의 스키마에 맞지 않아 쓰지 않았습니다.",
};
