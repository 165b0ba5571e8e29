import { isObject, isTooDeep, MAX_DEPTH } from "../json/value.js";
import { compilePattern } from "./pattern.js";
import { resolveRef } from "./refs.js";
import { walkSchema } from "./walk.js";

/** Why a schema can't be used to judge values. */
export interface SchemaFault {
  kind: "invalid" | "unresolved";
  /** Where in the schema, as a JSON Pointer. */
  at: string;
  detail: string;
}

export function schemaFaults(schema: unknown): SchemaFault[] {
  if (!isObject(schema)) return [{ kind: "invalid", at: "", detail: "must be an object" }];
  if (isTooDeep(schema))
    return [{ kind: "invalid", at: "", detail: `nests deeper than ${MAX_DEPTH} levels` }];
  const faults: SchemaFault[] = [];
  walkSchema(schema, ({ $ref, pattern }, at) => {
    if (typeof $ref === "string" && resolveRef(schema, $ref) === undefined) {
      faults.push({ kind: "unresolved", at: `${at}/$ref`, detail: $ref });
    }
    if (typeof pattern === "string" && compilePattern(pattern) === undefined) {
      faults.push({ kind: "invalid", at: `${at}/pattern`, detail: "must be a regular expression" });
    }
  });
  return faults;
}
