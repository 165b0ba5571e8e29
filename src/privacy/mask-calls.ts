// What a trace shows of a call's actions and error.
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
  text.length > length ? text.slice(0, length) + LEFT_OUT : text;

/** Call it after every other mask: no secret may be cut in half before it is found. */
export function maskCall(
  { detail, effects, sent }: Trace,
  isSamples: (text: string) => boolean,
): Partial<Trace> {
  const mask = (value: string) => (isSamples(value) ? value : MASK);
  const action = (text: string) => cut(replaceInAction(text, mask));
  // A file that a handler rewrites is full of its users' data, and a header is where credentials go.
  const samplesPart = (text: string) => cut(onlySampleValues(text, sent));
  const maskEffect = ({ target, body, headers, words, ...rest }: Effect): Effect => ({
    ...rest,
    target: action(target),
    body: body && (rest.kind === "file" ? samplesPart(body) : action(body)),
    headers: headers && mapValues(headers, (value) => samplesPart(value).replace(/^…$/, MASK)),
    words: words && replaceInCommand(words.slice(0, MAX_WORDS), mask).map(action),
  });
  return {
    detail: detail && cut(replaceInMessage(detail, mask), MAX_DETAIL),
    effects: effects?.slice(0, MAX_EFFECTS).map(maskEffect),
  };
}
