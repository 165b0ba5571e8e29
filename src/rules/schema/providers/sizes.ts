import { isObject } from "../../../json/value.js";
import type { AuditedTool } from "../../rule.js";
import { oncePer } from "../once.js";
import { isRequired, type Place, placesIn } from "../places.js";
import type { Counted, Measured } from "./restriction.js";

/** An enum with more strings than this has a limit of its own. */
const LONG_ENUM = 250;

const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0);
const most = (amounts: number[]) => amounts.reduce((a, b) => Math.max(a, b), 0);
const characters = (values: unknown[]) =>
  sum(values.map((value) => (typeof value === "string" ? value.length : 0)));
const fieldsOf = (places: Place[]) => places.filter(({ keyword }) => keyword === "properties");

export const enumOf = ({ node }: Place) => (Array.isArray(node.enum) ? node.enum : []);

/** The objects, one inside the other, down to and with this place. */
function levelOf(place: Place | undefined): number {
  return place === undefined ? 0 : levelOf(place.parent) + Number(isObject(place.node.properties));
}

const nameOf = ({ keyword = "", key }: Place) =>
  /^(properties|\$defs|definitions)$/.test(keyword) ? key : "";

export const MEASURES: Record<Measured | Counted, (places: Place[]) => number> = {
  tools: () => 1,
  fields: (places) => fieldsOf(places).length,
  "optional-fields": (places) => fieldsOf(places).filter((field) => !isRequired(field)).length,
  "union-fields": (places) =>
    fieldsOf(places).filter(({ node }) => node.anyOf || Array.isArray(node.type)).length,
  levels: (places) => most(places.map(levelOf)),
  "enum-values": (places) => sum(places.map((place) => enumOf(place).length)),
  characters: (places) =>
    sum(places.map((place) => characters([nameOf(place), place.node.const, ...enumOf(place)]))),
  "long-enum-characters": (places) =>
    most(places.map(enumOf).map((members) => (members.length > LONG_ENUM ? characters(members) : 0))),
};

const knownTotals = oncePer((_: readonly AuditedTool[]) => new Map<Counted, Map<object, number>>());

/** For each tool, the total over the list up to and with that tool. */
export function runningTotals(tools: readonly AuditedTool[], of: Counted): Map<object, number> {
  let totals = knownTotals(tools).get(of);
  if (totals === undefined) {
    let total = 0;
    totals = new Map();
    for (const audited of tools) {
      total += MEASURES[of](placesIn(audited));
      totals.set(audited.tool, total);
    }
    knownTotals(tools).set(of, totals);
  }
  return totals;
}
