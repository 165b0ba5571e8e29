import { getOwn, isObject, type Json } from "./value.js";

export function appendPointer(pointer: string, key: string | number): string {
  const token = String(key);
  return `${pointer}/${/[~/]/.test(token) ? token.replaceAll("~", "~0").replaceAll("/", "~1") : token}`;
}

export function toPointer(keys: readonly (string | number)[]): string {
  return keys.reduce<string>(appendPointer, "");
}

export function splitPointer(pointer: string): string[] {
  const tokens = pointer.split("/").slice(1);
  return pointer.includes("~")
    ? tokens.map((each) => each.replaceAll("~1", "/").replaceAll("~0", "~"))
    : tokens;
}

export function parentPointer(pointer: string): string {
  return pointer.slice(0, Math.max(0, pointer.lastIndexOf("/")));
}

export function lastKey(pointer: string): string {
  return splitPointer(pointer).at(-1) ?? "";
}

/** Whether `pointer` is `ancestor` or lies below it. */
export function isWithin(pointer: string, ancestor: string): boolean {
  return pointer === ancestor || pointer.startsWith(`${ancestor}/`);
}

export function memberOf(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return value[Number(key)];
  return isObject(value) ? getOwn(value, key) : undefined;
}

export function valueAt(value: Json | undefined, pointer: string): Json | undefined {
  return splitPointer(pointer).reduce(memberOf, value);
}
