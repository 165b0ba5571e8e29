// Validators that end or hang the server on one value. They run in a dry run too.
import { z } from "zod";
import { serveSdk1 } from "./serve.js";

const on = (fail) =>
  z.strictObject({
    n: z
      .int()
      .min(0)
      .max(9)
      .refine(async (n) => n !== 9 || fail()),
  });
const tools = {
  exits: on(() => process.exit(7)),
  "throws-later": on(() =>
    setTimeout(() => {
      throw new Error("late failure");
    }, 5),
  ),
  waits: on(() => new Promise(() => {})),
  spins: on(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)),
};
await serveSdk1({ broken: tools[process.argv[2]], fine: z.strictObject({ text: z.string() }) });
