import { createHash } from "node:crypto";
import type { Reply } from "../mcp/types.js";

/** Every reply is kept until the run ends, to be compared with its siblings. */
const LONGEST_KEPT = 128 * 1024;

/** Of a long result, its start and a digest: enough to tell whether two are equal. */
export function shortened(reply: Reply): Reply {
  if (reply.type !== "result") return reply;
  const { content, structuredContent, ...rest } = reply.result;
  const whole = JSON.stringify([content, structuredContent]);
  if (whole.length <= LONGEST_KEPT) return reply;
  // A slice would keep the whole text in memory.
  const start = Buffer.from(whole.slice(0, LONGEST_KEPT)).toString();
  const digest = createHash("sha1").update(whole).digest("base64");
  const parts = [start, digest].map((text) => ({ type: "text", text }));
  return { type: "result", result: { ...rest, content: parts } };
}
