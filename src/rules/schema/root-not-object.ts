import { isObject } from "../../json/value.js";
import type { Rule } from "../rule.js";

export const rootNotObject: Rule<"root-not-object"> = {
  id: "root-not-object",
  severity: "error",
  *check({ tool: { inputSchema } }) {
    // What is no schema object at all is `schema-invalid`.
    if (!isObject(inputSchema) || inputSchema.type === "object") return;
    if (inputSchema.type === undefined) yield { schemaPath: "" };
    else yield { schemaPath: "/type", facts: { type: JSON.stringify(inputSchema.type) } };
  },
};
