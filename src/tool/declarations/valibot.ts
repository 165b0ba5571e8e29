import { type ConversionConfig, toJsonSchema } from "@valibot/to-json-schema";
import type { SchemaObject } from "../../schema/types.js";
import type { StandardSchema } from "../types.js";
import {
  type ComputedDefaults,
  converterOf,
  FAULT,
  noJsonForm,
  type Reading,
  type Side,
  standardParse,
} from "./reading.js";

function faultOf(type: string): string {
  return type.startsWith("non_")
    ? `is of type v.${type}(), which Valibot can't write as JSON Schema. Declare the inner type itself.`
    : noJsonForm(`v.${type}()`);
}

export function readValibot(declared: StandardSchema, side: Side, defaults: ComputedDefaults): Reading {
  const config: ConversionConfig = {
    target: "draft-2020-12",
    typeMode: side,
    overrideSchema({ valibotSchema: node, jsonSchema, errors }) {
      const json = jsonSchema as SchemaObject;
      // A record's keys are listed well enough, though the converter objects to all but plain strings.
      if (errors && node.type !== "record") json[FAULT] = faultOf(node.type);
      if (node.type === "loose_object") json.additionalProperties = true;
      if (json.default instanceof Promise) delete json.default;
      else if ("default" in node && typeof node.default === "function") {
        defaults.mark(json, node.default as () => unknown);
      }
      return jsonSchema;
    },
    // A check that JSON Schema can't say is left to Valibot. So is a pattern, if its flags would be lost.
    overrideAction({ valibotAction, jsonSchema, errors }) {
      if (errors && valibotAction.type === "regex") delete jsonSchema.pattern;
      return jsonSchema;
    },
  };
  const bare = declared as Parameters<typeof toJsonSchema>[0];
  return {
    validator: "valibot",
    schema: converterOf(declared, side)?.(config) ?? (toJsonSchema(bare, config) as SchemaObject),
    parse: standardParse(declared),
    stripsKeys: true,
    stockMessage: /^Invalid\b/,
  };
}
