import { getOwn } from "../json/value.js";
import type { Finding, Stack } from "../run/types.js";

/** What a fix is written for. `other` is also what `explain` shows. */
export type Fixes = { other: string } & Partial<
  Record<
    | "layer"
    | "zod3"
    | "zod4"
    | "zod"
    | "valibot"
    | "arktype"
    | "json-schema"
    | "pydantic"
    | NonNullable<Stack["framework"]>,
    string
  >
>;

/** The most particular fix for that stack, or the one for a host or validator where such a layer is at fault. */
export function fixFor({ layer }: Finding, { framework, validator }: Stack, fixes: Fixes): string {
  if (layer !== undefined) return fixes.layer ?? fixes.other;
  const keys = [framework, validator, validator?.replace(/\d+$/, "")];
  return keys.map((key) => getOwn(fixes, key ?? "")).find(Boolean) ?? fixes.other;
}
