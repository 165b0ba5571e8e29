// How far a handler got on an answer of the stand-in.
import type { Reply } from "../mcp/types.js";
import type { Effect } from "../run/types.js";

/** Many handlers catch an error and return its text as a success. */
const SOUNDS_LIKE_FAILURE =
  /\b(error|exception|failed|invalid|cannot|undefined|not a function|not iterable|NoneType|unmarshal)\b/i;

export const isEndless = (actions: Effect[]) => actions.some(({ problem }) => problem === "too-many-actions");

/** Higher is further. More kinds of action count most, then success, then few repeats. */
export function progressOf(reply: Reply | { type: "unsent" }, actions: Effect[]): number {
  if (isEndless(actions) || (reply.type !== "result" && reply.type !== "error")) return -1;
  const distinct = new Set(actions.map(kindOf)).size;
  const succeeded = reply.type === "result" && reply.result.isError !== true;
  const isClean = succeeded && !SOUNDS_LIKE_FAILURE.test(JSON.stringify(reply.result.content ?? []));
  const isWellFormed = !actions.some(({ target }) => /\b(undefined|None)\b/.test(target));
  const repeats = actions.length - distinct;
  return (
    16 * distinct + 8 * Number(succeeded) + 4 * Number(isWellFormed) + 2 * Number(isClean) + 1 / (1 + repeats)
  );
}

/** A retry, or the next page, is the same kind of action again. */
function kindOf({ target, body = "" }: Effect): string {
  // GraphQL and its like send every operation to one URL.
  const operation = body.slice(0, 40);
  return `${target.replace(/\?.*/s, "")} ${operation}`.replace(/\d+/g, "0");
}
