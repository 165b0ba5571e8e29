// What a trace shows of a call's actions and error.
import { getOrCompute } from "../common/once.js";
import { mapValues } from "../json/value.js";
import type { Effect, Trace } from "../run/types.js";
import { replaceInAction, replaceInCommand, replaceInMessage } from "./credentials.js";
import { LEFT_OUT, onlySampleValues } from "./sample-values.js";
import { MASK } from "./secrets.js";

const MAX_EFFECTS = 20;
const MAX_WORDS = 100;
const MAX_EFFECT_TEXT = 2000;
const MAX_DETAIL = 1000;

const cut = (text: string, length = MAX_EFFECT_TEXT) =>
  text.length > length ? text.slice(0, length).toWellFormed() + LEFT_OUT : text;

/** Use it after every other mask: no secret may be cut in half before it is found. */
export function callMasker(
  isSamples: (text: string) => boolean,
): (trace: Trace) => Pick<Trace, "detail" | "effects"> {
  const mask = (value: string) => (isSamples(value) ? value : MASK);
  const action = memoized((text) => cut(replaceInAction(text, mask)));
  const message = memoized((text) => cut(replaceInMessage(text, mask), MAX_DETAIL));
  return ({ detail, effects, sent }) => {
    // A file that a handler rewrites is full of its users' data, and a header is where credentials go.
    const samplesPart = onlySampleValues(sent);
    const header = (value: string) => cut(samplesPart(value)).replace(/^…$/, MASK);
    const maskEffect = ({ target, body, headers, words, ...rest }: Effect): Effect => ({
      ...rest,
      target: action(target),
      body: body && (rest.kind === "file" ? cut(samplesPart(body)) : action(body)),
      headers: headers && mapValues(headers, header),
      words: words && replaceInCommand(words.slice(0, MAX_WORDS), mask).map((word) => action(word)),
    });
    return { detail: detail && message(detail), effects: effects?.slice(0, MAX_EFFECTS).map(maskEffect) };
  };
}

/** A tool's calls repeat most of their text. */
function memoized(mask: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  return (text) => getOrCompute(known, text, mask);
}
