import type * as english from "../en/samples.js";

export const notices: typeof english.notices = {
  "no-base-sample": () =>
    "스키마에 맞는 인자를 만들지 못했습니다. 계약 파일에 `example`을 적거나 --samples를 쓰세요.",
  "example-invalid": () => "계약 파일의 `example`이 도구의 스키마에 맞지 않아 쓰지 않았습니다.",
  "fields-unreached": ({ list }) =>
    `${list} 필드에 맞는 값을 만들지 못해 샘플이 줄었습니다. 계약 파일의 \`example\`에 값을 적어 주세요.`,
  "bounds-untried": ({ list }) => `한계값이 너무 커서 시험하지 않았습니다: ${list}`,
  "pattern-slow": ({ list }) => `일부 문자열에서 패턴 검사가 끝나지 않아 그 샘플은 뺐습니다: ${list}`,
  "fields-capped": () => "스키마의 필드 수, 깊이 또는 유니온 갈래가 상한을 넘어 일부만 시험했습니다.",
  "samples-capped": ({ kept, all }) =>
    `샘플 수가 상한을 넘어 ${all}개 가운데 ${kept}개만 필드와 시나리오별로 고르게 골랐습니다.`,
};
