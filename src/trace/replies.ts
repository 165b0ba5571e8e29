// Where only replies are seen, they are compared in memory to tell a value that was taken from one that was refused.
import { groupBy } from "../common/group.js";
import { valueAt } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { isObject, type Json } from "../json/value.js";
import type { Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import type { Observation } from "../server/observation.js";
import { asText, withoutVolatile } from "./effects/call-effects.js";

/** A valid call may be refused without `isError` too, and a reply like that one proves nothing. */
const SOUNDS_REFUSED =
  /error|fail|invalid|denied|unauthori[sz]ed|forbidden|missing|required|must|unable|unknown|can(?:no|')t|could ?n[o']t|\bnot\b|\bno such|already|limit exceeded|오류|실패|없|필요/i;
const MAX_SIBLINGS = 20;

interface Replied {
  trace: Trace;
  reply: Observation["reply"];
}

/** For each invalid call that was answered as a valid one was, apart from its value: that valid sample. */
export function repliesLikeValid(calls: Replied[]): Map<Trace, string> {
  const alike = new Map<Trace, string>();
  const succeeded = calls.filter(({ trace }) => trace.reply === "success" && trace.evidence !== "handler");
  const invalid = succeeded.filter(({ trace }) => trace.valid === false);
  if (invalid.length === 0) return alike;
  const valid = succeeded
    .filter(({ trace }) => trace.valid)
    .map(({ trace, reply }) => ({ trace, text: replyText(reply, trace) }))
    .filter(({ text }) => !SOUNDS_REFUSED.test(text));
  const byText = groupBy(valid, ({ text }) => text);
  const byPath = groupBy(valid, ({ trace }) => trace.path ?? "");
  for (const { trace, reply } of invalid) {
    const text = replyText(reply, trace);
    const { path = "" } = trace;
    const own = valueAt(sentValue(trace.sent), path);
    const siblings = [...(byPath.get(path) ?? []), ...(byPath.get("") ?? [])].slice(0, MAX_SIBLINGS);
    const twin =
      byText.get(text)?.[0] ??
      siblings.find((each) => echoes(text, own, each.text, valueAt(sentValue(each.trace.sent), path)));
    if (twin) alike.set(trace, twin.trace.sample);
  }
  return alike;
}

/** Whether `text` is the sibling's reply with `value` where the sibling's value stood. A refusal may quote it too. */
function echoes(
  text: string,
  value: Json | undefined,
  siblingText: string,
  siblingValue: Json | undefined,
): boolean {
  if (value === undefined || siblingValue === undefined || siblingValue === "") return false;
  return [asText, stringifyExact].some(
    (write) => siblingText.split(write(siblingValue)).join(write(value)) === text,
  );
}

function replyText(reply: Replied["reply"], { sent = "" }: Trace): string {
  if (reply.type !== "result") return "";
  const { content, structuredContent } = reply.result;
  const parts = [content, structuredContent ?? []].flat() as Json[];
  const texts = parts.map((part) => asText((isObject(part) ? part.text : undefined) ?? part ?? ""));
  return withoutVolatile(texts.join("\n"), sent);
}
