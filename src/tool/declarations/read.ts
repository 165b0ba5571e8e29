import { appendPointer, valueAt } from "../../json/pointer.js";
import { isObject, type Json, sameValue } from "../../json/value.js";
import { schemaFaults } from "../../schema/faults.js";
import type { SchemaObject } from "../../schema/types.js";
import { walkSchema } from "../../schema/walk.js";
import type { StandardSchema } from "../types.js";
import { readArkType } from "./arktype.js";
import {
  type ComputedDefaults,
  converterOf,
  DeclarationError,
  type Reading,
  type Side,
  standardParse,
} from "./reading.js";
import { readValibot } from "./valibot.js";
import { readZod, type ZodNode } from "./zod.js";
import { readZodShape } from "./zod-shape.js";

const READERS = new Map([
  ["zod", readZod],
  ["valibot", readValibot],
  ["arktype", readArkType],
]);

export const JSON_SCHEMA = "json-schema";

export function readDeclaration(declared: unknown, side: Side, defaults: ComputedDefaults): Reading {
  const reading = readAny(declared, side, defaults);
  return { ...reading, schema: usableCopy(reading.schema) };
}

/** A copy, so that the author's object is neither changed nor followed if they change it. Throws on a faulty schema. */
export function usableCopy(schema: unknown): SchemaObject {
  const [fault] = schemaFaults(schema);
  if (fault?.kind === "unresolved") {
    throw new DeclarationError(`The schema's ${fault.at} names ${fault.detail}, which it doesn't define.`);
  }
  if (fault) throw new DeclarationError(`The schema${fault.at && `'s ${fault.at}`} ${fault.detail}.`);
  return JSON.parse(JSON.stringify(schema));
}

function readAny(declared: unknown, side: Side, defaults: ComputedDefaults): Reading {
  if (isStandard(declared)) {
    const read = READERS.get(declared["~standard"].vendor) ?? readOther;
    return { ...read(declared, side, defaults), specimen: declared };
  }
  if (!isObject(declared)) {
    throw new DeclarationError(
      "The schema must be a zod, Valibot or ArkType object, or JSON Schema. For no parameters, give {}.",
    );
  }
  const fields = Object.entries(declared as Record<string, unknown>);
  if (fields.length === 0) return { validator: JSON_SCHEMA, schema: { type: "object", properties: {} } };
  if (!fields.some(([, field]) => isStandard(field))) {
    checkIsJsonSchema(declared);
    return { validator: JSON_SCHEMA, schema: declared };
  }
  const [stray] = fields.find(([, field]) => !isStandard(field) || field["~standard"].vendor !== "zod") ?? [];
  if (stray !== undefined) {
    throw new DeclarationError(
      `${appendPointer("", stray)} is not a zod schema. Only zod fields can be given without their object.`,
    );
  }
  return readZodShape(declared as object as Record<string, ZodNode>, side, defaults);
}

function isStandard(value: unknown): value is StandardSchema {
  return (isObject(value) || typeof value === "function") && "~standard" in value;
}

/** Both mistakes would otherwise read as a schema that takes anything. */
function checkIsJsonSchema(schema: SchemaObject): void {
  const saysKind = ["properties", "$ref", "anyOf", "oneOf", "allOf"].some((keyword) => keyword in schema);
  if (!saysKind && (schema.type === undefined || isObject(schema.type))) {
    throw new DeclarationError(`The schema has no type. Write { type: "object", properties: { … } }.`);
  }
  const [key] = Object.entries(schema.properties ?? {}).find(([, field]) => isStandard(field)) ?? [];
  if (key !== undefined) {
    throw new DeclarationError(
      `${appendPointer("", key)} is a schema library's type, inside plain JSON Schema.`,
    );
  }
}

function readOther(declared: StandardSchema, side: Side, defaults: ComputedDefaults): Reading {
  const validator = declared["~standard"].vendor;
  const convert = converterOf(declared, side);
  if (convert === undefined) {
    throw new DeclarationError(
      `This ${validator} schema gives no JSON Schema: it lacks ~standard.jsonSchema.`,
    );
  }
  const [schema, again] = [convert(), convert()];
  walkSchema(schema, (node, at) => {
    if (!sameValue(node.default, valueAt(again as Json, `${at}/default`)))
      defaults.markConverted(node, at, convert);
  });
  return { validator, schema, parse: standardParse(declared) };
}
