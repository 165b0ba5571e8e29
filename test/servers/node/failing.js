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
let calls = 0;
const tools = {
  exits: on(() => process.exit(7)),
  "throws-later": on(() =>
    setTimeout(() => {
      throw new Error("late failure");
    }, 5),
  ),
  "throws-much-later": on(() =>
    setTimeout(() => {
      throw new Error("late failure");
    }, 40),
  ),
  // No one call does it.
  "wears-out": z.strictObject({ n: z.int().refine(() => ++calls < 600 || process.exit(7)) }),
  "dies-anyway": on(() => true),
  waits: on(() => new Promise(() => {})),
  spins: on(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)),
};
await serveSdk1({ broken: tools[process.argv[2]], fine: z.strictObject({ text: z.string() }) });
if (process.argv[2] === "dies-anyway") {
  // Soon after the listing, as when a database can't be reached.
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (text) => {
    if (text.includes("inputSchema")) setTimeout(process.exit, 60, 7);
    return write(text);
  };
}
