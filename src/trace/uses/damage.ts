// Signs that a valid value went out broken, found in the text of the actions.
import { valueAt } from "../../json/pointer.js";
import { type Json, sameValue } from "../../json/value.js";
import type { Effect } from "../../run/types.js";
import type { Use } from "../../run/uses.js";
import { isNonAscii, isPunctuation, OFFSET, PUNCTUATION } from "../../samples/use-probes.js";
import { MADE_UP } from "../../stand-in/answers.js";
import { leavesOf } from "../effects/call-effects.js";
import { type ComparableCall, differingKeys } from "./comparable.js";
import { isForm, urlParts, withoutUndefinedInCode } from "./outputs.js";
import type { Reading } from "./place.js";

export type Damage = Pick<Use, "garbled" | "unescaped" | "itemsKept"> & { effect?: Effect };

/** What JavaScript, Python and Go write for a value that is not there. */
const NO_VALUE = /^(undefined|NaN|None|<nil>)$/;
const SHELL = /(^|\/)(ba|da|z)?sh$/;
/** The shell reads nothing in a here-document whose end mark is quoted. */
const QUOTED_HERE_DOCUMENT = /<<-? *['"\\]([\w-]+)['"]?([^\n]*\n).*?^\t*\1$/gms;
const OPENS_COMMAND = /(^|;|&&|\|\|)\s*\(?\s*$/;
/** A slug may halve `$$` too, but it has no match in the place of `$&`. A placeholder such as $NAME$ is one. */
const KEEPS_FIRST_DOLLAR = /\$&r1|(?<!\$\w{1,40})\$[-_ ]?r1/;
const OTHER_CHARSET = /charset=(?!"?utf-?8)/i;

/** Where the call's punctuation became syntax. A later action is preferred, as a write follows its lookups. */
export function unescapedIn({ trace, sent, effects }: ComparableCall, path: string): Damage | undefined {
  const { scenario } = trace;
  const value = valueAt(sent, path);
  if (typeof value !== "string" || !(isPunctuation(scenario) || scenario === "time-offset")) return undefined;
  for (const effect of effects.list.toReversed()) {
    if (effect.kind === "http" && changesUrl(effect, value)) return { unescaped: "url", effect };
    if (changesShellLine(effect, value)) return { unescaped: "shell", effect };
    // String.replace turns `$&` into the match, and `$$` into one dollar sign.
    const text = `${effect.target}\n${effect.body}`;
    if (scenario === "dollar-pattern" && text.includes("r1$r2") && !KEEPS_FIRST_DOLLAR.test(text))
      return { unescaped: "replacement", effect };
  }
  return undefined;
}

function changesUrl(effect: Effect, value: string): boolean {
  const { path, query } = urlParts(effect);
  const isReadAsForm = isForm(effect) && (contentTypeOf(effect)?.includes("urlencoded") ?? true);
  const parameters = `${query}\n${isReadAsForm ? effect.body : ""}`;
  if (value.endsWith(PUNCTUATION.slash)) return path.includes(value);
  // A plus sign in a query is a space.
  if (value.endsWith(OFFSET)) return parameters.includes(value);
  return /(^|\?|%3F)q1&q2/i.test(parameters) || /(\$|%24)&r1/.test(parameters);
}

const contentTypeOf = (effect: Effect | undefined) => effect?.headers?.["content-type"];

function changesShellLine(effect: Effect, value: string): boolean {
  const line = shellLineOf(effect)?.replace(QUOTED_HERE_DOCUMENT, "$2");
  if (!line?.includes(value)) return false;
  // A value that stands where a command starts is meant to be one.
  return !literalText(line).includes(value) && !OPENS_COMMAND.test(line.slice(0, line.indexOf(value)));
}

function shellLineOf({ kind, target, words }: Effect): string | undefined {
  if (kind !== "process") return undefined;
  if (words === undefined) return target;
  return SHELL.test(words[0] ?? "") && /^-\w*c$/.test(words[1] ?? "") ? words[2] : undefined;
}

/** The line with its quotes taken off, and a NUL for each sign that the shell would act on. */
function literalText(line: string): string {
  return line.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|[$&;|<>()`]/gs, (_, single, double, escaped) => {
    const inDouble = double?.replace(/\\([$`"\\])|[$`]/g, (_: string, sign = "\0") => sign);
    return single ?? inDouble ?? escaped ?? "\0";
  });
}

/** Broken text in a valid call's actions that this field accounts for. */
export function garbleIn(
  call: ComparableCall,
  path: string,
  reading: Reading | undefined,
  siblings: ComparableCall[],
): Damage | undefined {
  const sent = valueAt(call.sent, path);
  const effect = reading?.output?.effect;
  if (typeof sent === "string") {
    // argproof reads all text as UTF-8, whatever the request declares.
    const isBroken =
      isNonAscii(call.trace.scenario) &&
      isMisencoded(sent, reading?.value) &&
      !OTHER_CHARSET.test(`${effect?.target} ${contentTypeOf(effect)}`);
    return isBroken ? { garbled: reading?.value as string, effect } : undefined;
  }
  if (typeof sent === "number") {
    const { json, text = "" } = reading?.output ?? {};
    const exponent = /\d(\.\d+)?e\+\d+/i.exec(text)?.[0];
    const isOwn = exponent !== undefined && Math.abs(Number(exponent) / sent - 1) < 1e-4;
    return isOwn && effect && json === undefined && Number.isSafeInteger(sent)
      ? { garbled: exponent, effect }
      : undefined;
  }
  if (sent === undefined || sent === null) {
    const text = reading?.value;
    const isBroken = typeof text === "string" && NO_VALUE.test(text) && effect === firstAnswered(call);
    return isBroken && effect && !skipsLookup(call, path, siblings) ? { garbled: text, effect } : undefined;
  }
  return typeof sent === "object" ? garbledContainer(call, sent, siblings) : undefined;
}

/** Any later action may be built from the stand-in's made-up answer, and not from the arguments. */
const firstAnswered = ({ effects: { list } }: ComparableCall) =>
  list.find(({ kind }) => kind !== "file") ?? list[0];

/** An equal call made more actions, so the server has kept a made-up answer from one of them. */
function skipsLookup({ sent, effects }: ComparableCall, path: string, siblings: ComparableCall[]): boolean {
  const equals = siblings.filter((other) => valueAt(other.sent, path) === valueAt(sent, path));
  return equals.some((other) => other.effects.list.length > effects.list.length);
}

function garbledContainer(call: ComparableCall, sent: Json, siblings: ComparableCall[]): Damage | undefined {
  const effect = firstAnswered(call);
  const textOf = (each: ComparableCall) =>
    [...each.outputs.values()]
      .filter((output) => output.effect && output.effect === firstAnswered(each) && !output.isPrivate)
      .map(({ text }) => withoutUndefinedInCode(text))
      .join("\n");
  // A made-up string may lack the parts that the handler takes from it, which is no fault of the handler.
  const hasText = leavesOf(sent).some((leaf) => typeof leaf === "string");
  const garbled = ["[object Object]", ...(hasText ? [] : ["undefined", "NaN"])].find((garble) => {
    const times = (each: ComparableCall) => textOf(each).split(garble).length - 1;
    if (times(call) === 0 || call.effects.sentText.includes(garble)) return false;
    return siblings.some((other) => other.effects.list.length > 0 && times(other) < times(call));
  });
  return garbled === undefined ? undefined : { garbled, effect };
}

/** Read in another encoding, or replaced by question marks. Dropping or escaping the letters is a mapping. */
function isMisencoded(sent: string, out: Json | undefined): boolean {
  if (typeof out !== "string" || out.normalize() === sent.normalize()) return false;
  // The rest of the text must be the sample's own, or this is some other text, and maybe a private one.
  const asciiOf = (text: string) => text.replace(/[^ -~]|\?/g, "");
  return asciiOf(out) === asciiOf(sent) && /\uFFFD|[\u00c2-\u00f4][\u0080-\u00bf\u0152-\u2122]|\?$/.test(out);
}

/** A list whose first items went out, by as many actions as one item takes, and whose last did not. */
export function cutListIn(
  call: ComparableCall,
  path: string,
  siblings: ComparableCall[],
): Damage | undefined {
  const items = valueAt(call.sent, path);
  if (!Array.isArray(items) || items.length < 2 || call.failed) return undefined;
  const marks = items.map((item) => leavesOf(item).find((leaf) => typeof leaf === "string"));
  if (marks.includes(undefined) || new Set(marks).size < marks.length) return undefined;
  const texts = [...call.outputs.values()].flatMap(({ effect, text }) => (effect ? [text] : [])).join("\n");
  const itemsKept = marks.findIndex((mark) => !texts.includes(mark as string));
  // The outputs have only the start of a large body.
  const last = marks.at(-1) as string;
  if (itemsKept < 1 || texts.includes(last) || call.effects.contains(last)) return undefined;
  const single = siblings.find(({ sent }) => (valueAt(sent, path) as Json[] | undefined)?.length === 1);
  if (single?.effects.list.length !== call.effects.list.length) return undefined;
  // The other items may have gone out in another form, such as base64.
  const shorter = siblings.find(({ sent }) => sameValue(valueAt(sent, path), items.slice(0, itemsKept)));
  if (shorter && differingKeys(call, shorter).some((key) => call.outputs.get(key)?.effect)) return undefined;
  return { itemsKept, effect: call.effects.list.at(-1) };
}

/** Whether the text at a place came from an answer of the stand-in, or from a member that the answer lacked. */
export function isMadeUp(text: string, call: ComparableCall, { output }: Reading): boolean {
  if (Object.values(MADE_UP).some((value) => text.includes(String(value)))) return true;
  return NO_VALUE.test(text) && output?.effect !== firstAnswered(call);
}
