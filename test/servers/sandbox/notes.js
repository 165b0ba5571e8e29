// Notes in files. `create` leaves a note that exists as it is, and says nothing of that.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { object, serve } from "./serve.js";

const text = { type: "string" };
const file = `${tmpdir()}/note.txt`;

await serve({
  read: { schema: object({}), run: () => readFileSync(file) },
  create: {
    schema: object({ content: text }, ["content"]),
    run: ({ content }) => existsSync(file) || writeFileSync(file, content),
  },
});
