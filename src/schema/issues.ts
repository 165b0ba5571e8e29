import type { TLocalizedValidationError } from "typebox/error";
import { appendPointer } from "../json/pointer.js";

export interface SchemaIssue {
  /** The member at fault: for `required` and `additionalProperties`, the key itself. */
  path: string;
  keyword: string;
  /** What the keyword asks for, in English: "must be integer". */
  message: string;
}

export function readIssues(errors: TLocalizedValidationError[]): SchemaIssue[] {
  return errors.flatMap((error) => {
    const { instancePath: path, keyword, message } = error;
    const atKeys = (keys: PropertyKey[], message: string) =>
      keys.map((key) => ({ path: appendPointer(path, String(key)), keyword, message }));
    if (error.keyword === "required") return atKeys(error.params.requiredProperties, "is required");
    if (error.keyword === "additionalProperties")
      return atKeys(error.params.additionalProperties, "is not allowed");
    return [{ path, keyword, message }];
  });
}
