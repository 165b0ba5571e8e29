import type { Json } from "../json/value.js";
import { issuesText } from "../schema/issues.js";
import { Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { compileValidator, type Validator } from "../schema/validator.js";
import { readDeclaration } from "./declarations/read.js";
import { ComputedDefaults } from "./declarations/reading.js";
import { listingOf } from "./listing.js";
import type { ObjectSchema, ToolResult } from "./types.js";

/** A tool's output schema. Results are checked against it as listed, as a client would check them. */
export class Output {
  readonly listSchema: () => ObjectSchema;
  readonly #validator: Validator;

  constructor(declared: unknown) {
    const defaults = new ComputedDefaults();
    const { schema } = readDeclaration(declared, "output", defaults);
    this.listSchema = listingOf(new Shapes(schema), undefined, defaults, false);
    this.#validator = compileValidator(this.listSchema() as Schema);
  }

  /** How a result breaks the schema, if it does. */
  faultOf(result: ToolResult): string | undefined {
    if ("resultType" in result && result.resultType === "input_required") return undefined;
    const { isError, structuredContent } = result as { isError?: boolean; structuredContent?: Json };
    if (isError) return undefined;
    if (structuredContent === undefined) return "it has no structuredContent";
    if (this.#validator.accepts(structuredContent)) return undefined;
    // What counts is what goes on the wire, where a Date is a string and undefined is nothing.
    return issuesText(this.#validator.issues(JSON.parse(JSON.stringify(structuredContent)))) || undefined;
  }
}
