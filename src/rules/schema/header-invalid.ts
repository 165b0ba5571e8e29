import { HTTP_TOKEN } from "../../mcp/http-token.js";
import type { Rule } from "../rule.js";
import { hitAt, type Place, placesIn } from "./places.js";

const KEYWORD = "x-mcp-header";

export const headerInvalid: Rule = {
  id: "header-invalid",
  severity: "error",
  *check(subject) {
    const taken = new Set<string>();
    for (const place of placesIn(subject)) {
      const header = place.node[KEYWORD];
      if (header === undefined) continue;
      const variant = faultOf(place, header, taken);
      if (typeof header === "string") taken.add(header.toLowerCase());
      if (variant === undefined) continue;
      // Wide bounds break nothing until such a value is sent.
      const severity = variant === "range" ? "warning" : undefined;
      yield { ...hitAt(place, KEYWORD), severity, variant, facts: { header: JSON.stringify(header) } };
    }
  },
};

function faultOf(place: Place, header: unknown, taken: Set<string>): string | undefined {
  const { type, minimum = 0, maximum = 0 } = place.node;
  if (!isPlainProperty(place)) return "unreachable";
  if (typeof header !== "string" || !HTTP_TOKEN.test(header)) return "token";
  if (type !== "string" && type !== "integer" && type !== "boolean") return "type";
  if (taken.has(header.toLowerCase())) return "duplicate";
  return Math.max(-minimum, maximum) > Number.MAX_SAFE_INTEGER ? "range" : undefined;
}

function isPlainProperty({ keyword, parent }: Place): boolean {
  return keyword === "properties" && parent !== undefined && (parent.at === "" || isPlainProperty(parent));
}
