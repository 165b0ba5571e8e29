import { valueAt } from "../../json/pointer.js";
import type { Json } from "../../json/value.js";
import type { SchemaObject } from "../../schema/types.js";
import type { DeclaredWith } from "../audit-hook.js";
import type { StandardResult, StandardSchema } from "../types.js";

export type Side = "input" | "output";

/** A declaration, whatever it was written with. */
export interface Reading extends DeclaredWith {
  /** It may contain the marks below, which are never listed. */
  schema: SchemaObject;
  /** What the declaration does beyond its JSON Schema: refinements and transforms. Absent where that is nothing. */
  parse?: (value: unknown, mayWait: boolean) => StandardResult | Promise<StandardResult>;
  /** Matches the messages that the schema library words itself, as opposed to the author's own. */
  stockMessage?: RegExp;
  /** Asked only about arguments that were rejected already, for the author's own messages. */
  explain?: Reading["parse"];
  /** `parse` strips the keys that the first fitting branch of a union doesn't declare. */
  stripsKeys?: boolean;
  /** `parse` does nothing but choose among the branches of unions. */
  onlyChoosesBranches?: boolean;
}

// Marks are keywords, since converters copy keywords from inner schemas to those that wrap them.

/** Marks a schema that can't work. Its value is the rest of a sentence that begins with the field. */
export const FAULT = "x-argproof-fault";
/** Marks a default that may differ from call to call. Its value is an index into `ComputedDefaults`. */
export const COMPUTED = "x-argproof-computed";
/** Marks a default that is listed, and never filled. */
export const UNFILLED = "x-argproof-unfilled";

export const noJsonForm = (type: string) =>
  `is of type ${type}, which JSON can't carry. Take a string, and transform it.`;

/** Whether a pattern with these flags takes other strings than JSON Schema, which has none, would. */
export const changesMatches = (flags = "") => /[imsvy]/.test(flags);

export class ComputedDefaults {
  readonly #makers: (() => unknown)[] = [];

  mark(node: Record<string, unknown>, make: () => unknown): void {
    node[COMPUTED] = this.#makers.push(make) - 1;
  }

  /** For a default that can be had only by converting the declaration again. */
  markConverted(node: SchemaObject, at: string, convert: () => SchemaObject): void {
    this.mark(node, () => valueAt(convert() as Json, `${at}/default`));
  }

  markUnfilled(node: SchemaObject): void {
    node[UNFILLED] = true;
  }

  makerOf(node: SchemaObject | undefined): (() => Json | undefined) | undefined {
    if (node?.[UNFILLED]) return () => undefined;
    const index = node?.[COMPUTED];
    return typeof index === "number" ? (this.#makers[index] as () => Json) : undefined;
  }
}

type Converter = (options: { target: string; libraryOptions?: object }) => SchemaObject;

export function converterOf(declared: StandardSchema, side: Side) {
  const convert = (declared["~standard"] as { jsonSchema?: Record<Side, Converter> }).jsonSchema?.[side];
  return convert && ((libraryOptions?: object) => convert({ target: "draft-2020-12", libraryOptions }));
}

export function standardParse(declared: StandardSchema): Reading["parse"] {
  const standard = declared["~standard"];
  return (value) => standard.validate(value);
}

/** A declaration that can't work. */
export class DeclarationError extends TypeError {
  override name = "DeclarationError";
}

export const NEEDS_ASYNC = "The declaration has an async refinement or transform. Use checkAsync.";
