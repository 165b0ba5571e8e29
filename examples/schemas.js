// The inputs of the two example tools. plain-sdk.js and library.js declare exactly the same.
import { z } from "zod";

/** Written by hand, and both required and defaulted: JSON Schema alone doesn't say what `{}` becomes. */
export const LimitInput = /** @type {const} */ ({
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: { limit: { type: "integer", minimum: 1, maximum: 50, default: 20 } },
  required: ["limit"],
  additionalProperties: false,
});

export const CreateEventInput = z.object({
  title: z.string().min(1).describe("What the event is called"),
  date: z
    .string()
    .regex(/^\d{4}-\d{2}-\d{2}$/)
    .describe("The day, as YYYY-MM-DD"),
  attendees: z.array(z.email()).default([]),
  allDay: z.boolean().optional(),
});
