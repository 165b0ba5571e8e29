// The schema that callers see, and the faults of a declaration that show in it.
import { takes } from "../policy/keys.js";
import type { Scope } from "../policy/scope.js";
import type { Shapes } from "../schema/shapes.js";
import type { SchemaObject } from "../schema/types.js";
import { compileValidator } from "../schema/validator.js";
import { mapSchema } from "../schema/walk.js";
import { COMPUTED, type ComputedDefaults, DeclarationError, FAULT } from "./declarations/reading.js";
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
      return node;
    });
    const { type: _, ...rest } = current as SchemaObject;
    return JSON.parse(JSON.stringify({ $schema, type: "object", ...rest }));
  };
}

function checkFields(
  { schema: { $defs, definitions }, paths }: View,
  $schema: string,
  formats: boolean,
): void {
  const fail = (path: string, fault: string) => {
    throw new DeclarationError(`${path || "The schema"} ${fault}`);
  };
  for (const [node, path] of paths) {
    if (node.$dynamicRef ?? node.$recursiveRef) fail(path, "uses a dynamic reference. Use $ref.");
    if (node.default !== undefined) {
      const alone = JSON.parse(JSON.stringify({ ...node, $schema, $defs, definitions }));
      const validator = compileValidator(alone, { formats });
      const [issue] = validator.accepts(node.default) ? [] : validator.issues(node.default);
      if (issue)
        fail(path, `has a default that breaks its own schema: ${issue.path || "it"} ${issue.message}.`);
    }
    if (typeof node[FAULT] === "string") fail(path, node[FAULT]);
  }
}
