// What a handler gets need not be JSON. Such a value is written {"$argproof": TYPE, "value"?: …},
// and a user's own key of that spelling gets one more "$", so the two can't be confused.
import { isObject, type Json, type JsonObject, MAX_DEPTH, setOwn } from "./value.js";

const TAG = "$argproof";
const TAG_LIKE = /^\$+argproof$/;

/** The JSON text of any JavaScript value. */
export function taggedText(value: unknown): string {
  return JSON.stringify(toTagged(value, []));
}

function tagged(type: string, value?: Json): JsonObject {
  return value === undefined ? { [TAG]: type } : { [TAG]: type, value };
}

function toTagged(value: unknown, ancestors: unknown[]): Json {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : tagged("number", String(value));
  if (typeof value === "bigint") return tagged("bigint", String(value));
  if (typeof value !== "object") return tagged(typeof value);
  if (ancestors.length > MAX_DEPTH || ancestors.includes(value)) return tagged("circular");
  ancestors.push(value);
  const result = containerToTagged(value, (member) => toTagged(member, ancestors));
  ancestors.pop();
  return result;
}

function containerToTagged(value: object, convert: (member: unknown) => Json): Json {
  if (Array.isArray(value)) return Array.from(value, convert);
  const label = Object.prototype.toString.call(value);
  if (label === "[object Object]") {
    const object: JsonObject = {};
    for (const key of Object.keys(value)) {
      const member = (value as Record<string, unknown>)[key];
      setOwn(object, key[0] === "$" && TAG_LIKE.test(key) ? `$${key}` : key, convert(member));
    }
    return object;
  }
  const type = label.slice("[object ".length, -1);
  if (value instanceof Date) return tagged(type, value.toJSON());
  const isCollection = value instanceof Set || value instanceof Map || value instanceof Uint8Array;
  return tagged(type, isCollection ? Array.from(value as Iterable<unknown>, convert) : String(value));
}

/** The type that a tagged value stands for, such as "Date". */
export function tagOf(value: Json | undefined): string | undefined {
  return isObject(value) && typeof value[TAG] === "string" ? value[TAG] : undefined;
}

/**
 * Reads tagged text's value for comparing with what was sent: an `undefined` member is absent, a
 * float or bigint is its number, and the user's keys are as they were. Other tags stay.
 */
export function untag(value: Json): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => untag(item) ?? item);
  if (!isObject(value)) return value;
  const tag = tagOf(value);
  if (tag === "undefined") return undefined;
  if (tag === "bigint") return BigInt(String(value.value));
  if (tag === "float" && Number.isFinite(Number(value.value))) return Number(value.value);
  // A Python date or set, say, carries the JSON that it stands for.
  if (tag !== undefined) return value.json === undefined ? value : untag(value.json);
  const object: JsonObject = {};
  for (const [key, member] of Object.entries(value)) {
    const plain = untag(member);
    if (plain !== undefined) setOwn(object, TAG_LIKE.test(key) ? key.slice(1) : key, plain);
  }
  return object;
}

export function hasTags(text: string): boolean {
  return text.includes(TAG);
}
