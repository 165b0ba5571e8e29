// A notice is data until a report words it, so making one loads no sentences.
import type { Notice } from "../run/types.js";
import type * as en from "./en/index.js";

export type NoticeCode = keyof typeof en.notices;
/** A notice's facts are those that its English sentence takes. */
export type NoticeFacts<Code extends NoticeCode> = Parameters<(typeof en.notices)[Code]>;

export function notice<Code extends NoticeCode>(code: Code, ...[facts]: NoticeFacts<Code>): Notice {
  return facts === undefined ? { code } : { code, facts };
}
