import { getOrCompute } from "../common/once.js";
import { containsBigint, type Json, mapLeaves } from "../json/value.js";
import type { SchemaIssue } from "./issues.js";
import { walkReachable } from "./refs.js";
import { Shapes } from "./shapes.js";
import type { Schema } from "./types.js";
import { compileValidator, type Validator } from "./validator.js";

/** An advertised schema, ready to judge exact values. The schema must be free of `schemaFaults`. */
export class Reference {
  readonly shapes: Shapes;
  #keywords: Set<string> | undefined;
  /** By whether `format` is asserted. */
  readonly #validators = new Map<boolean, Validator>();

  constructor(readonly schema: Schema) {
    this.shapes = new Shapes(schema);
  }

  get hasFormats(): boolean {
    return this.uses("format");
  }

  /** Whether any subschema has the keyword. */
  uses(keyword: string): boolean {
    if (this.#keywords === undefined) {
      const keywords = new Set<string>();
      walkReachable(this.schema, (node) => {
        for (const key of Object.keys(node)) keywords.add(key);
      });
      this.#keywords = keywords;
    }
    return this.#keywords.has(keyword);
  }

  /** The verdict with `format` left aside. */
  isValid(value: Json): boolean {
    return this.#validator(false).accepts(withDoubles(value));
  }

  /** The verdict with `format` asserted too. */
  isFormatValid(value: Json): boolean {
    return this.#validator(this.hasFormats).accepts(withDoubles(value));
  }

  issues(value: Json, { formats = false } = {}): SchemaIssue[] {
    return this.#validator(formats && this.hasFormats).issues(withDoubles(value));
  }

  /** The verdict of one of the schema's own subschemas, with `format` left aside. */
  isValidUnder(node: Schema, value: Json): boolean {
    return this.#validator(false).accepts(withDoubles(value), node);
  }

  issuesUnder(node: Schema, value: Json): SchemaIssue[] {
    return this.isValidUnder(node, value) ? [] : this.#validator(false).issues(withDoubles(value), node);
  }

  #validator(formats: boolean): Validator {
    return getOrCompute(this.#validators, formats, () => compileValidator(this.schema, { formats }));
  }
}

function withDoubles(value: Json): Json {
  return containsBigint(value)
    ? mapLeaves(value, (leaf) => (typeof leaf === "bigint" ? Number(leaf) : leaf))
    : value;
}
