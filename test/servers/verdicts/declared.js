// Correct tools whose declarations transform, rename or compute, beside near twins that are wrong.
import { z } from "zod";
import { z as z3 } from "zod3";
import { serveSdk1 } from "../node/serve.js";

const object = z.strictObject;
const DAY_MS = 86_400_000;
const dayIn = (days) =>
  new Date(Date.now() + (Number(process.env.DAYS ?? 0) + days) * DAY_MS).toISOString().slice(0, 10);
const limit = z.number().default(10);
const parseIfJson = (text) => (/^[\d{]/.test(text) ? JSON.parse(text) : text);

/** The listed value every `period` times, and otherwise the other. It stands in for chance. */
function every(period) {
  let times = 0;
  return () => (++times % period === 0 ? "eu" : "us");
}

await serveSdk1({
  transforms: object({
    tags: z.string().transform((text) => text.split(",")),
    count: z.string().regex(/^\d+$/).transform(Number),
    on: z.enum(["on", "off"]).transform((word) => word === "on"),
    cents: z.number().transform((dollars) => Math.round(dollars * 100)),
  }),
  "json-text": object({
    filter: z
      .string()
      .regex(/^\{"a":\d\}$/)
      .transform((text) => JSON.parse(text)),
  }),
  "some-parsed": object({ code: z.string().transform(parseIfJson) }),
  "lets-invalid-in": object({
    on: z
      .any()
      .transform(Boolean)
      .meta({ type: "string", enum: ["on"] }),
  }),
  trim: object({ name: z.string().trim() }),

  renamed: z3
    .object({
      request: z3
        .object({ Body: z3.object({ key: z3.string() }).strict() })
        .strict()
        .transform(({ Body }) => ({ body: Body })),
    })
    .strict(),
  "renamed-twice": object({
    mail: object({ from: z.string(), Options: object({ dryRun: z.boolean().default(true) }) }).transform(
      ({ from, Options }) => ({ sender: from, options: { dry_run: Options.dryRun } }),
    ),
  }),
  "renamed-unchecked": object({
    page: object({ pageSize: z.any().meta({ type: "integer" }) }).transform(({ pageSize }) => ({
      page_size: pageSize,
    })),
  }),

  "default-transformed": object({
    index: object({
      mappings: object({ dynamic: z.boolean().default(false) }).refine(({ dynamic }) => dynamic),
      parts: z.enum(["1", "2"]).default("1").transform(Number),
      cache: z
        .enum(["on", "off"])
        .default("off")
        .transform((word) => word === "on"),
    }).optional(),
  }),
  "default-in-union": object({
    stage: z.union([
      z.object({
        search: z.union([z.object({ vector: z.string(), limit }), z.object({ text: z.string(), limit })]),
      }),
      z.looseObject({}),
    ]),
  }),
  "default-in-branch": object({
    by: z.union([z.object({ name: z.string(), limit }), z.record(z.string(), z.string())]),
  }),

  coin: object({ region: z.enum(["eu", "us"]).default(() => (Math.random() < 0.5 ? "eu" : "us")) }),
  "rare-choice": object({ region: z.enum(["eu", "us"]).default(every(40)).meta({ default: "eu" }) }),
  since: object({
    since: z.string().default(() => dayIn(-7)),
    until: z.number().default(() => Date.parse(dayIn(30))),
  }),
  "near-today": object({
    since: z
      .string()
      .default("1999-01-01")
      .meta({ default: dayIn(0) }),
  }),
  "wrong-month": object({
    since: z
      .string()
      .default(dayIn(-30))
      .meta({ default: dayIn(0) }),
  }),

  "zod3-open": z3.object({
    pageSize: z3.number().default(5),
    recursive: z3.boolean().default(false),
    dryRun: z3.boolean().optional(),
  }),
  "zod4-open": z.object({ pageSize: z.number().default(5) }),
});
