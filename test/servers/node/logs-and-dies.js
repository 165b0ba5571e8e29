import { z } from "zod";
import { serveSdk1 } from "./serve.js";

const logged = (args) => {
  console.error("call", JSON.stringify(args));
  return ++calls < 2 || process.exit(7);
};
let calls = 0;

await serveSdk1({
  login: z
    .strictObject({ password: z.string().default("hunter3-default").meta({ writeOnly: true }) })
    .refine(logged),
});
