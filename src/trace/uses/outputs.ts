// Splits an action or a reply into its named parts: a URL's path, a query parameter, a member of a body.
import { appendPointer } from "../../json/pointer.js";
import { tryParseExact } from "../../json/text.js";
import { isObject, isTooDeep, type Json, type JsonObject } from "../../json/value.js";
import type { Effect } from "../../run/types.js";
import { REPLY } from "../../run/uses.js";
import { asText, decoded } from "../effects/call-effects.js";

export interface Output {
  /** As reports name it: "path", "query limit", "body user/name". */
  place: string;
  text: string;
  /** Where it is a member of JSON, and so has a type. */
  json?: Json;
  /** It may contain the server's secrets or data, so a trace keeps only what a sample put there. */
  isPrivate?: boolean;
}

/** By a key that is unique within one action or reply. */
export type Outputs = Map<string, Output>;

/** Stands between the words of a command line that no shell reads. */
export const WORD_BREAK = "\u001f";

/** The rest of a longer text, and the later members of a larger body, are not compared. */
const MAX_TEXT = 200_000;
const MAX_MEMBERS = 2_000;
const FORM = /^[\w.%[\]-]+=[^\s]*$/;
const URL_PARTS = /^\S+ ([a-z][\w+.-]*:\/\/[^/?#]*)?([^?#]*)(?:\?([^#]*))?/is;

/** The parts of a request's URL, still encoded. */
export function urlParts({ target }: Effect): { origin: string; path: string; query: string } {
  const [, origin = "", path = "", query = ""] = URL_PARTS.exec(target) ?? [];
  return { origin, path, query };
}

export const isForm = ({ kind, body = "" }: Effect) => kind === "http" && FORM.test(body);

const JAVASCRIPT = /\) ?=>|\b(const|let|var) [\w$]+ ?=|\bfunction ?[\w$]* ?\(|\bawait [\w$.]+\(/;
const UNDEFINED_AS_VALUE = /(?<=[(,[=:] ?)undefined(?= ?[,;)\]}\n])/g;

/** In generated JavaScript, `undefined` is the right way to write a value that is not there. */
export function withoutUndefinedInCode(text: string): string {
  return JAVASCRIPT.test(text) ? text.replace(UNDEFINED_AS_VALUE, "") : text;
}

export function outputsOfAction(effect: Effect): Outputs {
  const { kind, target, body = "", headers = {}, words } = effect;
  const outputs: Outputs = new Map();
  const add = (place: string, text: string, isPrivate = false) => {
    // A repeated query parameter is a list.
    const earlier = outputs.get(place)?.text;
    outputs.set(place, { place, text: earlier === undefined ? text : `${earlier},${text}`, isPrivate });
  };
  if (kind === "http") {
    const { origin, path, query } = urlParts(effect);
    add("method", target.split(" ", 1)[0] as string);
    add("host", origin);
    add("path", decoded(path));
    for (const [name, value] of new URLSearchParams(query)) add(`query ${name}`, value);
    for (const [name, value] of Object.entries(headers)) {
      if (name.toLowerCase() !== "content-length") add(`header ${name.toLowerCase()}`, value, true);
    }
  } else if (kind === "process") add("command", words?.join(WORD_BREAK) ?? target);
  else add(kind === "file" ? "file name" : "socket", target);

  if (isForm(effect)) for (const [name, value] of new URLSearchParams(body)) add(`form ${name}`, value);
  else if (body !== "") {
    const name = { http: "body", process: "stdin", file: "file", socket: "socket data" }[kind];
    addContent(outputs, name, body, (member) => (kind === "file" ? name : `${name} ${member}`.trimEnd()));
    if (kind === "file") for (const output of outputs.values()) output.isPrivate = output.place === name;
  }
  return outputs;
}

export function outputsOfReply(result: JsonObject): Outputs {
  const outputs: Outputs = new Map();
  const { content, structuredContent } = result;
  for (const [index, block] of (Array.isArray(content) ? content : []).entries()) {
    const text = isObject(block) && typeof block.text === "string" ? block.text : block;
    addContent(outputs, `content ${index}`, text, () => REPLY);
  }
  if (structuredContent !== undefined) addContent(outputs, "structured", structuredContent, () => REPLY);
  for (const output of outputs.values()) output.isPrivate = true;
  return outputs;
}

/** Each member where the content is JSON, and otherwise the text as a whole. */
function addContent(outputs: Outputs, key: string, content: Json, placeOf: (member: string) => string): void {
  const isJsonText = typeof content === "string" && content.length <= MAX_TEXT && /^\s*[[{]/.test(content);
  const json = typeof content === "string" ? (isJsonText ? tryParseExact(content) : undefined) : content;
  if (json === undefined || isTooDeep(json)) {
    if (typeof content === "string")
      outputs.set(key, { place: placeOf(""), text: content.slice(0, MAX_TEXT) });
    return;
  }
  const visit = (node: Json, pointer: string) => {
    if (outputs.size > MAX_MEMBERS) return;
    const members = typeof node === "object" && node !== null ? Object.entries(node) : [];
    for (const [name, member] of members) visit(member, appendPointer(pointer, name));
    if (members.length > 0) return;
    const text = typeof node === "string" ? node.slice(0, MAX_TEXT) : asText(node);
    outputs.set(`${key} ${pointer}`, { place: placeOf(pointer.slice(1)), text, json: node });
  };
  visit(json, "");
}
