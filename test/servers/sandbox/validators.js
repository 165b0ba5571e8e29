// Each tool answers with what its validator returned, as an error, since only an error's text is kept.
import Ajv from "ajv";
import { z as zod4 } from "zod";
import * as mini from "zod/mini";
import { z as zod3 } from "zod3";
import { serve } from "./serve.js";

const declare = (z) =>
  z.object({
    title: z.string().min(1),
    limit: z.coerce.number().int().max(50).default(20),
    tags: z.array(z.enum(["a", "b"])).optional(),
    when: z.union([z.object({ day: z.number() }), z.lazy(() => z.object({ week: z.boolean() }))]).optional(),
  });

const { $schema, ...schema } = zod4.toJSONSchema(declare(zod4), { io: "input" });
const ajv = new Ajv({ useDefaults: true, coerceTypes: true }).compile(schema);
const [three, four] = [declare(zod3), declare(zod4)];
const slow = (input) => input.refine(async ({ title }) => title !== "123");
const [slowThree, slowFour] = [slow(three), slow(four)];
const small = mini.object({ title: mini.string(), limit: mini._default(mini.number(), 20) });

const parsers = {
  zod3: (args) => three.parse(args),
  zod3Async: (args) => slowThree.parseAsync(args),
  zod3Standard: (args) => three["~standard"].validate(args),
  zod4: (args) => four.parse(args),
  zod4Async: (args) => slowFour.parseAsync(args),
  zod4Standard: (args) => four["~standard"].validate(args),
  zod4InCall: (args) => declare(zod4).parse(args),
  zodMini: (args) => mini.parse(small, args),
  ajv: (args) => (ajv(args) ? args : ajv.errors),
};

const answer = (parse) => async (args) => {
  throw new Error(JSON.stringify(await parse(args)));
};
await serve(
  Object.fromEntries(Object.entries(parsers).map(([name, parse]) => [name, { schema, run: answer(parse) }])),
);
