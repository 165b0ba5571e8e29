import type { Json } from "../json/value.js";
import { type SchemaFault, schemaFaults } from "./faults.js";
import { Reference } from "./reference.js";
import type { Schema } from "./types.js";

export interface PreparedSchema {
  faults: SchemaFault[];
  /** Absent where the schema has faults. */
  reference?: Reference;
}

/** How long the work on one schema may take, before it is taken to be endless. */
export const schemaDeadlineMs = (samples: number) => 4000 + samples / 2;

export function prepareSchema(schema: Json): PreparedSchema {
  const faults = schemaFaults(schema);
  return { faults, reference: faults.length === 0 ? new Reference(schema as Schema) : undefined };
}
