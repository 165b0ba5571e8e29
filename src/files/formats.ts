// Small pieces for checking the files that a program wrote.
import { isNumeric, type Json } from "../json/value.js";
import type { Schema } from "../schema/types.js";

export const TEXT: Schema = { type: "string" };

export const listOf = (items: Schema): Schema => ({ type: "array", items });

export const mapOf = (additionalProperties: Schema): Schema => ({ type: "object", additionalProperties });

/** An object with the `required` members. Other members are allowed. */
export const having = (required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

/** The error message for a format version past the `known` one. Undefined for any other value. */
export function newerFormat(version: Json | undefined, known: number): string | undefined {
  if (!isNumeric(version) || version <= known) return undefined;
  return `this is format version ${version}, and this argproof reads version ${known}. Update argproof.`;
}
