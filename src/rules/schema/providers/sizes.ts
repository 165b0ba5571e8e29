import { getOrCompute, oncePer } from "../../../common/once.js";
import { isObject } from "../../../json/value.js";
import type { AuditedTool } from "../../rule.js";
import { isRequired, type Subschema, subschemasOf } from "../subschemas.js";
import type { Counted, Measured } from "./restriction.js";

/** An enum with more strings than this has a limit of its own. */
const LONG_ENUM = 250;

const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0);
const most = (amounts: number[]) => amounts.reduce((a, b) => Math.max(a, b), 0);
const characters = (values: unknown[]) =>
  sum(values.map((value) => (typeof value === "string" ? value.length : 0)));
const fieldsOf = (subschemas: Subschema[]) => subschemas.filter(({ keyword }) => keyword === "properties");

export const enumOf = ({ node }: Subschema) => (Array.isArray(node.enum) ? node.enum : []);

/** The objects, one inside the other, down to and with this subschema. */
function levelOf(subschema: Subschema | undefined): number {
  return subschema === undefined
    ? 0
    : levelOf(subschema.parent) + Number(isObject(subschema.node.properties));
}

const nameOf = ({ keyword = "", key }: Subschema) =>
  /^(properties|\$defs|definitions)$/.test(keyword) ? key : "";

export const MEASURES: Record<Measured | Counted, (subschemas: Subschema[]) => number> = {
  tools: () => 1,
  fields: (subschemas) => fieldsOf(subschemas).length,
  "optional-fields": (subschemas) => fieldsOf(subschemas).filter((field) => !isRequired(field)).length,
  "union-fields": (subschemas) =>
    fieldsOf(subschemas).filter(({ node }) => node.anyOf || Array.isArray(node.type)).length,
  levels: (subschemas) => most(subschemas.map(levelOf)),
  "enum-values": (subschemas) => sum(subschemas.map((subschema) => enumOf(subschema).length)),
  characters: (subschemas) =>
    sum(
      subschemas.map((subschema) =>
        characters([nameOf(subschema), subschema.node.const, ...enumOf(subschema)]),
      ),
    ),
  "long-enum-characters": (subschemas) =>
    most(subschemas.map(enumOf).map((members) => (members.length > LONG_ENUM ? characters(members) : 0))),
};

const knownTotals = oncePer((_: readonly AuditedTool[]) => new Map<Counted, Map<object, number>>());

/** For each tool, the total over the list up to and with that tool. */
export function runningTotals(tools: readonly AuditedTool[], of: Counted): Map<object, number> {
  return getOrCompute(knownTotals(tools), of, () => {
    let total = 0;
    const totals = new Map<object, number>();
    for (const audited of tools) {
      total += MEASURES[of](subschemasOf(audited));
      totals.set(audited.tool, total);
    }
    return totals;
  });
}
