import type { NoticeText } from "../types.js";

export const notices = {
  "no-base-sample": () =>
    "No valid arguments could be made from the schema. Give an `example` in the contract, or use --samples.",
  "example-invalid": () => "The contract's `example` breaks the tool's schema, so it was not used.",
} satisfies Record<string, NoticeText>;
