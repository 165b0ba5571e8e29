// One library tool for each kind of declaration that the arguments name.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { defineTool, register } from "argproof";
import * as v from "valibot";
import { z } from "zod";

const inputs = { shape: { all: z.boolean() }, valibot: v.object({ all: v.boolean() }), nothing: {} };
const handler = () => ({ content: [] });

const server = new McpServer({ name: "library", version: "1.0.0" });
register(
  server,
  process.argv.slice(2).map((name) => defineTool({ name, input: inputs[name], handler })),
);
await server.connect(new StdioServerTransport());
