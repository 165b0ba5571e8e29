import { SCHEMA_RULES } from "../rules/schema/index.js";

/** Schema rules that a call, or a second listing, may be needed to set off. */
const SHOWN_BY_CALLS = ["schema-empty", "default-dynamic"];

/** Whether one listing of a tool shows all that the rule can find, so that any kind of run looks for it. */
export function isListingRule(id: string): boolean {
  return SCHEMA_RULES.some((rule) => rule.id === id) && !SHOWN_BY_CALLS.includes(id);
}
