// The set-ups of test/truth/servers.json, by id.
import { z } from "zod";
import { z as z3 } from "zod3";
import { serveFastmcp, serveSdk1, serveSdk2 } from "./serve.js";

const DATE = /^\d{4}-\d{2}-\d{2}$/;

function shapes(zod, { coerce = zod, lenient = (schema) => schema } = {}) {
  return {
    limit: { limit: lenient(coerce.number().int().min(1).max(50).default(20), 20) },
    create_event: {
      title: coerce.string().min(1),
      date: zod.string().regex(DATE),
      attendees: lenient(zod.array(zod.string().email()).default([]), []),
      allDay: lenient(coerce.boolean().optional(), false),
    },
  };
}

const each = (tools, wrap) =>
  Object.fromEntries(Object.entries(tools).map(([name, shape]) => [name, wrap(shape)]));

async function jsonSchemas() {
  const { fromJsonSchema } = await import("@modelcontextprotocol/server");
  const limit = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    type: "object",
    properties: { limit: { type: "integer", minimum: 1, maximum: 50, default: 20 } },
    required: ["limit"],
    additionalProperties: false,
  };
  const properties = {
    title: { type: "string", minLength: 1 },
    date: { type: "string", pattern: DATE.source },
    attendees: { type: "array", items: { type: "string", format: "email" }, default: [] },
    allDay: { type: "boolean" },
  };
  return each(
    { limit, create_event: { type: "object", properties, required: ["title", "date"] } },
    (schema) => fromJsonSchema(schema),
  );
}

async function valibotSchemas() {
  const v = await import("valibot");
  const { toStandardJsonSchema } = await import("@valibot/to-json-schema");
  const limit = { limit: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(50)), 20) };
  const event = {
    title: v.pipe(v.string(), v.minLength(1)),
    date: v.pipe(v.string(), v.regex(DATE)),
    attendees: v.optional(v.array(v.pipe(v.string(), v.email())), []),
    allDay: v.optional(v.boolean()),
  };
  return each({ limit, create_event: event }, (shape) => toStandardJsonSchema(v.object(shape)));
}

const id = process.argv[2];
const era = id.endsWith("-modern") ? { legacy: "reject" } : {};
await {
  "sdk1-zod4": () => serveSdk1(shapes(z)),
  "sdk1-zod3": () => serveSdk1(shapes(z3)),
  "sdk1-strict": () => serveSdk1(each(shapes(z), z.strictObject)),
  "sdk1-strict-shape": () => serveSdk1(each(shapes(z), (shape) => z.strictObject(shape).shape)),
  "sdk1-coerce": () => serveSdk1(shapes(z, { coerce: z.coerce })),
  "sdk1-catch": () => serveSdk1(shapes(z, { lenient: (schema, value) => schema.catch(value) })),
  "sdk1-refine3": () => serveSdk1(each(shapes(z3), (shape) => z3.object(shape).refine(() => true))),
  "sdk1-preprocess": () =>
    serveSdk1(each(shapes(z), (shape) => z.preprocess((value) => value, z.object(shape)))),
  "server2-zod": () => serveSdk2(each(shapes(z), z.object), era),
  "server2-jsonschema": async () => serveSdk2(await jsonSchemas(), era),
  "server2-valibot": async () => serveSdk2(await valibotSchemas(), era),
  "npm-fastmcp": () => serveFastmcp(each(shapes(z), z.object)),
}[id.replace(/-(legacy|modern)$/, "")]();
