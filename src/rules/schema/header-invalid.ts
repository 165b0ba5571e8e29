import { HTTP_TOKEN } from "../../mcp/http-token.js";
import type { Rule } from "../rule.js";
import { hitAt, type Subschema, subschemasOf } from "./subschemas.js";

const KEYWORD = "x-mcp-header";

export const headerInvalid: Rule<"header-invalid"> = {
  id: "header-invalid",
  severity: "error",
  *check(subject) {
    const taken = new Set<string>();
    for (const subschema of subschemasOf(subject)) {
      const header = subschema.node[KEYWORD];
      if (header === undefined) continue;
      const variant = faultOf(subschema, header, taken);
      if (typeof header === "string") taken.add(header.toLowerCase());
      if (variant === undefined) continue;
      // Wide bounds break nothing until such a value is sent.
      const severity = variant === "range" ? "warning" : undefined;
      yield { ...hitAt(subschema, KEYWORD), severity, variant, facts: { header: JSON.stringify(header) } };
    }
  },
};

function faultOf(subschema: Subschema, header: unknown, taken: Set<string>): string | undefined {
  const { type, minimum = 0, maximum = 0 } = subschema.node;
  if (!isPlainProperty(subschema)) return "unreachable";
  if (typeof header !== "string" || !HTTP_TOKEN.test(header)) return "token";
  if (type !== "string" && type !== "integer" && type !== "boolean") return "type";
  if (taken.has(header.toLowerCase())) return "duplicate";
  return Math.max(-minimum, maximum) > Number.MAX_SAFE_INTEGER ? "range" : undefined;
}

function isPlainProperty({ keyword, parent }: Subschema): boolean {
  return keyword === "properties" && parent !== undefined && (parent.at === "" || isPlainProperty(parent));
}
