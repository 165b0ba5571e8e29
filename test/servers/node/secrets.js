import { z } from "zod";
import { serveSdk1 } from "./serve.js";

await serveSdk1({
  login: z.strictObject({
    user: z.string().refine((user) => user !== "echo", {
      error: `bad ${process.env.SERVICE_API_KEY} ${process.argv.at(-1)}`,
    }),
    password: z.string().trim().meta({ writeOnly: true }),
    account: z.enum(["main", process.argv.at(-1)]).optional(),
    token: z.string().default(process.env.SERVICE_API_KEY),
  }),
});
