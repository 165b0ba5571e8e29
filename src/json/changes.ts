import { appendPointer } from "./pointer.js";
import { tagOf } from "./tagged.js";
import { stringifyExact, tryParseExact } from "./text.js";
import { getOwn, isNumeric, isObject, type Json, jsonType, sameValue } from "./value.js";

export type ChangeKind = "filled" | "converted" | "replaced" | "dropped" | "added" | "rounded";

export interface Difference {
  path: string;
  kind: ChangeKind;
  before?: Json;
  after?: Json;
}

/** Says whether a schema lists a path. A value that appears there was `filled`; elsewhere, `added`. */
export type IsDeclared = (path: string) => boolean;

export function differences(before: Json, after: Json, isDeclared: IsDeclared = () => true): Difference[] {
  const found: Difference[] = [];

  function compare(a: Json | undefined, b: Json | undefined, parent: string, key?: string | number): void {
    if (a === b) return;
    const path = key === undefined ? parent : appendPointer(parent, key);
    if (a === undefined) found.push({ path, kind: isDeclared(path) ? "filled" : "added", after: b });
    else if (b === undefined) found.push({ path, kind: "dropped", before: a });
    else if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
      for (let index = 0; index < a.length; index++) compare(a[index], b[index], path, index);
    } else if (isObject(a) && isObject(b) && tagOf(a) === tagOf(b)) {
      for (const name of Object.keys(a)) compare(a[name], getOwn(b, name), path, name);
      for (const name of Object.keys(b)) if (!Object.hasOwn(a, name)) compare(undefined, b[name], path, name);
    } else if (!sameValue(a, b)) {
      // JSON text that was parsed may have been changed further, as by nested defaults.
      const parsed = typeof a === "string" && isContainer(b) && !isSplit(a, b) ? tryParseExact(a) : undefined;
      const after = parsed !== undefined && isSameContainer(parsed, b) ? parsed : b;
      found.push({ path, kind: kindOf(a, after), before: a, after });
      compare(after, b, parent, key);
    }
  }

  compare(before, after, "");
  return found;
}

const isContainer = (value: Json) =>
  typeof value === "object" && value !== null && tagOf(value) === undefined;

/** Whether `list` is `text` cut at its commas, or wrapped as it is. */
const isSplit = (text: Json, list: Json) =>
  Array.isArray(list) && list.every((item) => typeof item === "string") && list.join() === text;

function isSameContainer(a: Json, b: Json): boolean {
  return Array.isArray(a) ? Array.isArray(b) && a.length === b.length : isObject(a) && isObject(b);
}

function kindOf(before: Json, after: Json): ChangeKind {
  if (isNumeric(before) && isNumeric(after)) return Number(before) === Number(after) ? "rounded" : "replaced";
  if (tagOf(after) !== undefined) return "converted";
  return jsonType(before) !== jsonType(after) && derivesFrom(before, after) ? "converted" : "replaced";
}

/** Whether some known coercion makes `after` from `before`. Otherwise it came from elsewhere. */
function derivesFrom(before: Json, after: Json): boolean {
  if (typeof before === "string" && sameValue(tryParseExact(before), after)) return true;
  if (Array.isArray(before) && before.length === 1 && sameValue(before[0], after)) return true;
  if (Array.isArray(after)) return isSplit(before, after) || sameValue(after, [before]);
  if (typeof after === "boolean") return after === Boolean(before) || after === spelledBoolean(before);
  if (after === null) return before === "" || before === 0 || before === false;
  if (typeof after === "string") return spellingsOf(before).includes(after);
  const numberLike = Array.isArray(before) ? spellingsOf(before)[0] : before;
  return isNumeric(after) && !isObject(before) && Number(numberLike) === Number(after);
}

/** The boolean that a word or digit means to a reader. */
export function spelledBoolean(value: Json): boolean | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  if (/^(true|yes|on|1|t|y)$/i.test(String(value))) return true;
  return /^(false|no|off|0|f|n)$/i.test(String(value)) ? false : undefined;
}

function spellingsOf(value: Json): string[] {
  if (isObject(value)) return ["[object Object]", stringifyExact(value)];
  if (Array.isArray(value)) {
    return [value.map((item) => (item === null ? "" : spellingsOf(item)[0])).join(), stringifyExact(value)];
  }
  return value === null ? ["null", "", "None"] : [String(value)];
}
