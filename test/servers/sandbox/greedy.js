// Each tool takes a little more than a test's small limit, and keeps it.
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { object, serve } from "./serve.js";

const MEGABYTE = 2 ** 20;
const kept = [];

/** Waits to be ended, in a way that the sandbox does not shorten. */
const wait = () => new Promise(() => setInterval(() => {}, 1000));

await serve({
  memory: {
    schema: object({}),
    run: () => kept.push(Buffer.alloc(200 * MEGABYTE, 1)) && wait(),
  },
  files: {
    schema: object({}),
    run() {
      const block = Buffer.alloc(MEGABYTE, 1);
      for (let count = 0; count < 200; count++) writeFileSync(join(tmpdir(), `block-${count}`), block);
      return wait();
    },
  },
  modest: { schema: object({}), run() {} },
});
