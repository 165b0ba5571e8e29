import { lastKey, parentPointer } from "../../json/pointer.js";
import type { Finding } from "../../run/types.js";

export function tools(amount: number): string {
  return `도구 ${amount}개`;
}

/** Ends in a vowel either way, so that the particle after it never varies. */
export function field({ path = "", key }: Finding): string {
  const name = path.slice(1);
  if (key === undefined) return name ? `${name} 필드` : "인자";
  if (parentPointer(key) !== path) return `잘못 적은(${lastKey(key)}) ${name} 필드`;
  return name ? `${name} 안의 모르는 키` : "모르는 키";
}
