// A zod `.shape`. Making an object of it would take zod itself, so its fields are read one by one.
import { appendPointer } from "../../json/pointer.js";
import { getOwn, type JsonObject, mapValues, setOwn } from "../../json/value.js";
import type { SchemaObject } from "../../schema/types.js";
import { walkSchema } from "../../schema/walk.js";
import type { StandardIssue, StandardResult } from "../types.js";
import type { ComputedDefaults, Reading, Side } from "./reading.js";
import { readZod, type ZodNode } from "./zod.js";

export function readZodShape(
  shape: Record<string, ZodNode>,
  side: Side,
  defaults: ComputedDefaults,
): Reading {
  const fields = mapValues(shape, (node, key) => readZod(node, side, defaults, appendPointer("", key)));
  const required = Object.entries(shape).flatMap(([key, node]) => (isOptional(node, side) ? [] : key));
  const readings = Object.values(fields);
  return {
    validator: "zod4",
    specimen: Object.values(shape)[0],
    schema: {
      type: "object",
      properties: mapValues(fields, ({ schema }, key) => movedTo(appendPointer("/properties", key), schema)),
      ...(required.length > 0 && { required }),
    },
    parse: readings.some(({ parse }) => parse) ? parserOf(shape, fields, "parse") : undefined,
    explain: parserOf(shape, fields, "explain"),
    stripsKeys: true,
    onlyChoosesBranches: readings.every(({ onlyChoosesBranches }) => onlyChoosesBranches),
    stockMessage: readings[0]?.stockMessage,
  };
}

/** `.catch` and `z.preprocess` take a missing value when they run, yet zod lists their fields as required. */
function isOptional({ _zod: { def, optin, optout } }: ZodNode, side: Side): boolean {
  if (side === "output") return optout !== undefined;
  const inner = def.type === "catch" ? def.innerType : def.in?._zod.def.type === "transform" && def.out;
  return inner ? isOptional(inner, side) : optin !== undefined;
}

/** zod's own object asks nothing of such a field where it is left out. */
function staysAbsent({ _zod: { optin, optout } }: ZodNode): boolean {
  return optin === "optional" && optout === "optional";
}

function movedTo(pointer: string, { $schema: _, ...schema }: SchemaObject): SchemaObject {
  walkSchema(schema, (node) => {
    if (node.$ref?.startsWith("#")) node.$ref = `#${encodeURI(pointer)}${node.$ref.slice(1)}`;
  });
  return schema;
}

function parserOf(
  shape: Record<string, ZodNode>,
  fields: Record<string, Reading>,
  which: "parse" | "explain",
): Reading["parse"] {
  const parsers = Object.entries(fields).flatMap(([key, { [which]: parse }]) =>
    parse ? { key, parse } : [],
  );

  function join(object: JsonObject, results: StandardResult[]): StandardResult {
    const value: Record<string, unknown> = { ...object };
    const issues: StandardIssue[] = [];
    parsers.forEach(({ key }, index) => {
      const result = results[index] as StandardResult;
      for (const { message, path = [] } of result.issues ?? [])
        issues.push({ message, path: [key, ...path] });
      if (result.value !== undefined || Object.hasOwn(value, key)) setOwn(value, key, result.value);
    });
    return issues.length > 0 ? { issues } : { value };
  }

  return (value, mayWait) => {
    const object = value as JsonObject;
    const results = parsers.map(({ key, parse }) => {
      const member = getOwn(object, key);
      return member === undefined && staysAbsent(shape[key] as ZodNode) ? {} : parse(member, mayWait);
    });
    return mayWait
      ? Promise.all(results).then((settled) => join(object, settled))
      : join(object, results as StandardResult[]);
  };
}
