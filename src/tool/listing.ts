// The schema that callers see, and the faults of a declaration that show in it.
import { takes } from "../policy/keys.js";
import type { Scope } from "../policy/scope.js";
import { issuesText } from "../schema/issues.js";
import type { Shapes } from "../schema/shapes.js";
import type { SchemaObject } from "../schema/types.js";
import { compileValidator, type Validator } from "../schema/validator.js";
import { mapSchema } from "../schema/walk.js";
import {
  COMPUTED,
  type ComputedDefaults,
  DeclarationError,
  FAULT,
  UNFILLED,
} from "./declarations/reading.js";
import type { ObjectSchema } from "./types.js";
import { type View, viewOf } from "./view.js";

const DIALECT = "https://json-schema.org/draft/2020-12/schema";

/** Gives the listed schema, with its computed defaults as they are at that moment. */
export function listingOf(
  shapes: Shapes,
  scope: Scope | undefined,
  defaults: ComputedDefaults,
  formats: boolean,
): () => ObjectSchema {
  const { $schema = DIALECT } = shapes.root as SchemaObject;
  const view = viewOf(shapes, scope, "listed");
  checkFields(view, $schema, formats);
  if (!shapes.of(shapes.root).every((shape) => takes(shape, "object"))) {
    throw new DeclarationError("The schema must describe an object, as MCP asks. Make it a field of one.");
  }
  return () => {
    const current = mapSchema(view.schema, (node) => {
      const computed = defaults.makerOf(node)?.();
      if (computed !== undefined) node.default = computed;
      delete node[COMPUTED];
      delete node[UNFILLED];
      return node;
    });
    const { type: _, ...rest } = current as SchemaObject;
    return JSON.parse(JSON.stringify({ $schema, type: "object", ...rest }));
  };
}

function checkFields({ schema, paths }: View, $schema: string, formats: boolean): void {
  const validator = compileValidator({ ...schema, $schema }, { formats });
  for (const [node, path] of paths) {
    const fault = node[FAULT] ?? faultOf(node, validator);
    if (fault !== undefined) throw new DeclarationError(`${path || "The schema"} ${fault}`);
  }
}

function faultOf(node: SchemaObject, validator: Validator): string | undefined {
  if (node.$dynamicRef ?? node.$recursiveRef) return "uses a dynamic reference. Use $ref.";
  if (node.default === undefined || node[UNFILLED] || validator.accepts(node.default, node)) return undefined;
  return `has a default that breaks its own schema: ${issuesText(validator.issues(node.default, node))}.`;
}
