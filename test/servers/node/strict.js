// A correct server: every finding above a note is a false alarm.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { serveFastmcp, serveSdk1, serveSdk2 } from "./serve.js";

const object = z.strictObject;
const tree = object({
  name: z.string(),
  get children() {
    return z.array(tree).default([]);
  },
});

const tools = {
  formats: object({
    email: z.email(),
    link: z.url().optional(),
    id: z.uuid().optional(),
    at: z.iso.datetime().optional(),
    day: z.iso.date().optional(),
    address: z.ipv4().optional(),
    blob: z.base64().optional(),
    token: z.jwt().optional(),
  }),
  bounds: object({
    count: z.int().min(1).max(50).default(20),
    ratio: z.number().gt(0).lt(1).optional(),
    step: z.number().multipleOf(0.25).optional(),
    code: z
      .string()
      .min(2)
      .max(5)
      .regex(/^[A-Z]+$/)
      .optional(),
    tags: z
      .array(z.enum(["a", "b"]))
      .min(1)
      .max(3)
      .optional(),
  }),
  unions: object({
    key: z.union([z.string(), z.int()]),
    cursor: z.string().nullable().default(null),
    action: z.discriminatedUnion("op", [
      object({ op: z.literal("add"), size: z.int().default(1) }),
      object({ op: z.literal("clear"), size: z.int().default(2), force: z.boolean().default(false) }),
    ]),
  }),
  nested: object({
    options: object({
      pageSize: z.int().default(25),
      deep: object({ on: z.boolean().default(true) }).prefault({}),
    }).prefault({}),
    root: tree.optional(),
  }),
  dynamic: object({
    id: z.string().default(() => randomUUID()),
    at: z.number().default(() => Date.now()),
    second: z.int().default(() => Math.floor(Date.now() / 1000)),
    day: z.iso.date().default(() => new Date().toISOString().slice(0, 10)),
    epoch: z.iso.date().default("2020-01-01"),
  }),
  nothing: object({}),
};
const maps = object({
  labels: z.record(z.string(), z.string()),
  extra: z.looseObject({ known: z.int().optional() }).optional(),
});

await {
  sdk1: () => serveSdk1({ ...tools, maps }),
  sdk2: () => serveSdk2({ ...tools, maps }),
  fastmcp: () => serveFastmcp({ bounds: tools.bounds, dynamic: tools.dynamic }),
}[process.argv[2]]();
