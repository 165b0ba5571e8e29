// A server on the SDK alone. LIMIT picks how `limit` is declared, and GUARD what its handler refuses.
import { randomUUID } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const { LIMIT = "strict", GUARD = "guest", ROLE, KEYS, QUERY, EXTRA, COPIES = 0 } = process.env;
const range = z.number().int().min(1).max(50);

const limit = {
  strict: range.default(20),
  catch: range.default(20).catch(20),
  wider: z.number().int().min(1).max(99).default(20),
  unenforced: z.number().int().min(1).default(20).meta({ maximum: 50 }),
  demanded: range.optional().meta({ default: 20 }),
  halved: range.default(20).transform((value) => Math.ceil(value / 2)),
  quoted: z.preprocess((value) => (value?.match?.(/^\d+$/) ? Number(value) : value), range.default(20)),
}[LIMIT];

const query = {
  trimmed: z.string().trim().min(1),
  date: z.string().meta({ format: "date" }),
  secret: z.string().min(1).meta({ writeOnly: true }),
}[QUERY];

const refuses = {
  guest: (args) => ROLE === "guest" && args.limit > 20,
  range: (args) => args.limit > 20,
  nobody: () => false,
  everybody: () => true,
}[GUARD];

const server = new McpServer({ name: "shop", version: "1.0.0" });
const answer = (text, isError) => ({ content: [{ type: "text", text }], isError });
const object = KEYS === "loose" ? z.object : z.strictObject;

for (const name of ["search", ...Array.from({ length: COPIES }, (_, copy) => `search_${copy}`)]) {
  const inputSchema = object({ query: query ?? z.string().min(1), limit }).refine((args) => "limit" in args);
  server.registerTool(name, { inputSchema }, (args) =>
    refuses(args) ? answer("Not for you.", true) : answer("ok"),
  );
}

if (EXTRA) {
  const inputSchema = z.strictObject({
    id: z.string().default(randomUUID),
    folder: z.string().default(process.cwd()),
    stamp: z
      .string()
      .optional()
      .transform((value) => value ?? randomUUID()),
    password: z.string().min(8),
  });
  server.registerTool("save", { inputSchema }, () => answer("ok"));
  server.registerTool("ping", {}, () => answer("ok"));
  const sized = (kind, size) => z.strictObject({ kind: z.literal(kind), size: z.number().default(size) });
  const shape = z.discriminatedUnion("kind", [sized("circle", 1), sized("square", 2)]);
  server.registerTool("draw", { inputSchema: z.strictObject({ shape }) }, () => answer("ok"));
}

await server.connect(new StdioServerTransport());
