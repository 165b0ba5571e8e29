// Servers on which a careless audit would pass a tool that it had not checked, or blame a correct one.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { object, send, serve } from "../sandbox/serve.js";
import { handler } from "./marker.js";
import { info, serveSdk1 } from "./serve.js";

const [, self, name, parameter] = process.argv;
const force = z.coerce.boolean();
const withOption = (members) => z.strictObject({ option: z.strictObject({ ...members, force }).optional() });
const flagged = object({ id: { type: "string" }, loud: { type: "boolean" } }, ["id"]);
const check = (isFine, message) => {
  if (!isFine) throw new Error(message);
};

/** `admit` is the state's answer. A call that it lets in is checked, but for the type of `loud`. */
const stateful = (admit) =>
  serve({
    put: {
      schema: flagged,
      run({ id } = {}) {
        check(typeof id === "string", "id is required");
        admit(id);
      },
    },
  });

const servers = {
  "blocking-members": () =>
    serveSdk1({
      named: withOption({ cron: z.string().refine((text) => text.split(" ").length === 5) }),
      formatted: withOption({
        account: z
          .string()
          .meta({ format: "iban" })
          .refine((text) => /^[A-Z]{2}\d{20}$/.test(text)),
      }),
      described: withOption({
        shelf: z
          .string()
          .describe('Row and place, as in "B:12"')
          .refine((text) => /^[A-Z]:\d+$/.test(text)),
      }),
      unguessable: withOption({ code: z.string().refine((text) => text === "open sesame") }),
    }),
  "counts-booleans": () =>
    serveSdk1({
      page: z.strictObject({ size: z.preprocess((size) => (size === true ? 1 : size), z.int()) }),
    }),
  "too-deep": () =>
    serveSdk1({
      deep: Array.from({ length: 40 }).reduce((inner) => z.strictObject({ inner: inner.optional() }), force),
    }),
  "already-exists"() {
    const ids = new Set();
    return stateful((id) => check(ids.size < ids.add(id).size, "That one is taken"));
  },
  "rate-limit"() {
    let calls = 0;
    return stateful(() => check(++calls <= 4, `Too many requests: wait ${calls} s`));
  },
  "crashes-later": () =>
    serve({
      put: {
        schema: object({ id: { type: "string" } }, ["id"]),
        run({ id } = {}) {
          if (id === null) setTimeout(process.exit, Number(parameter), 1);
          check(typeof id === "string", "id is required");
        },
      },
    }),
  async "adds-tool-later"() {
    const server = new McpServer(info);
    server.registerTool("ping", { inputSchema: z.strictObject({}) }, handler);
    await server.connect(new StdioServerTransport());
    server.server.oninitialized = () =>
      setTimeout(() => server.registerTool("erase", { inputSchema: { force } }, handler), Number(parameter));
  },
  waits: () =>
    serve({
      wait: {
        schema: object({ seconds: { type: "integer", minimum: 0, maximum: 60 } }, ["seconds"]),
        run({ seconds } = {}) {
          check(Number.isInteger(seconds) && seconds >= 0 && seconds <= 60, "seconds is out of range");
          return new Promise((done) => setTimeout(done, seconds * 1000));
        },
      },
    }),
  "no-parameters": () => serve({ list: { schema: object({}), run: () => send("GET", "/items") } }),
  async "failing-handlers"() {
    const server = new McpServer(info);
    const inputSchema = z.strictObject({ n: z.int().min(0).max(9) });
    const failsAtNine = (fail) => (args) => (args.n === 9 ? fail() : { content: [] });
    server.registerTool(
      "exits",
      { inputSchema },
      failsAtNine(() => process.exit(7)),
    );
    server.registerTool(
      "hangs",
      { inputSchema },
      failsAtNine(() => new Promise(() => {})),
    );
    await server.connect(new StdioServerTransport());
  },
  "marks-each-start"() {
    appendFileSync(process.env.MARKER, "started\n");
    const input = z.strictObject({ id: z.string().refine((id) => id.startsWith("id-") || process.exit(7)) });
    return serveSdk1({ a: input, b: input, c: input });
  },
  worker: () => serveSdk1({ search: z.strictObject({ text: z.string() }) }),
  /** After some calls, the rest go to a worker that has no tap. */
  "two-workers"() {
    const [tapped, bare] = [process.env, { MARKER: process.env.MARKER }].map((env) =>
      spawn(process.execPath, [self, "worker"], { env, stdio: ["pipe", "inherit", "inherit"] }),
    );
    let calls = 0;
    createInterface(process.stdin).on("line", (line) => {
      const isLate = JSON.parse(line).method === "tools/call" && ++calls > Number(parameter);
      (isLate ? bare : tapped).stdin.write(`${line}\n`);
    });
  },
};
await servers[name]();
