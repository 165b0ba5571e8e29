import type { Finding } from "../../run/types.js";

export function tools(amount: number): string {
  return `도구 ${amount}개`;
}

/** Ends in a vowel either way, so that the particle after it never varies. */
export function field({ path }: Finding): string {
  return path ? `${path.slice(1)} 필드` : "인자";
}
