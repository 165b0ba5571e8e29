import type { NoticeText } from "../types.js";

export const notices = {} satisfies Record<string, NoticeText>;
