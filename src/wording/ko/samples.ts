import type * as english from "../en/samples.js";
import type { NoticeText, Translation } from "../types.js";

export const notices: Translation<typeof english.notices, NoticeText> = {};
