import { lastKey } from "../../json/pointer.js";
import type { SchemaObject } from "../../schema/types.js";
import { walkSchema } from "../../schema/walk.js";
import type { StandardSchema } from "../types.js";
import {
  type ComputedDefaults,
  changesMatches,
  FAULT,
  noJsonForm,
  type Reading,
  type Side,
  standardParse,
} from "./reading.js";

interface ArkType extends StandardSchema {
  out: ArkType;
  references: {
    kind: string;
    inner: { key?: PropertyKey; default?: unknown; rule?: unknown; flags?: string };
  }[];
  toJsonSchema(options: object): SchemaObject;
}

const unfit = (type: string) => ({ [FAULT]: noJsonForm(type) });

/** What JSON Schema can't say of a JSON value is left to ArkType. */
const fallback = {
  default: ({ base }: { base: object }) => base,
  defaultValue: () => undefined,
  date: () => unfit("Date"),
  domain: ({ domain }: { domain: string }) => unfit(domain),
  proto: ({ proto }: { proto: { name: string } }) => unfit(proto.name),
  unit: ({ unit }: { unit: unknown }) => unfit(typeof unit),
};

export function readArkType(declared: StandardSchema, side: Side, defaults: ComputedDefaults): Reading {
  const type = declared as ArkType;
  // Its Standard Schema converter leaves out defaults.
  const convert = () => (side === "input" ? type : type.out).toJsonSchema({ fallback });
  const schema: SchemaObject = JSON.parse(JSON.stringify(convert()));
  const defaulted = type.references.filter(({ kind, inner }) => kind === "optional" && "default" in inner);
  // It writes a pattern without its flags.
  const flagged = type.references.flatMap(({ inner }) => (changesMatches(inner.flags) ? [inner.rule] : []));
  walkSchema(schema, (node, at) => {
    if (flagged.includes(node.pattern)) delete node.pattern;
    if (node.default === undefined) return;
    const candidates = defaulted.filter(({ inner }) => inner.key === lastKey(at));
    const make = candidates.map(({ inner }) => inner.default).find((each) => typeof each === "function");
    if (make && candidates.length === 1) defaults.mark(node, make as () => unknown);
    else if (make) defaults.markConverted(node, at, convert);
  });
  return { validator: "arktype", schema, parse: standardParse(declared) };
}
