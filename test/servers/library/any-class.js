// One library tool on the server class named by the first argument. Its handler leaves a file, named by the second.
import { writeFileSync } from "node:fs";
import { defineTool, register } from "argproof";
import { z } from "zod";

const [kind, canary] = process.argv.slice(2);
const [sdk, className] = kind.split(" ");
const modules =
  sdk === "1.x"
    ? [`sdk/server/${className === "Server" ? "index" : "mcp"}.js`, "sdk/server/stdio.js"]
    : ["server", "server/stdio"];
const [classes, { StdioServerTransport }] = await Promise.all(
  modules.map((name) => import(`@modelcontextprotocol/${name}`)),
);

const search = defineTool({
  name: "search",
  input: z.object({
    limit: z.number().int().min(1).max(50).default(20),
    requestId: z.uuid().default(() => crypto.randomUUID()),
  }),
  policy: { onNull: "missing", onEmptyString: "missing", onQuoted: "convert", onUnknownKey: "drop" },
  authorize: ({ limit }) => limit < 50 || "Ask for fewer.",
  handler() {
    writeFileSync(canary, "");
    return { content: [] };
  },
});

const server = new classes[className]({ name: "library", version: "1.0.0" });
register(server, [search]);
await server.connect(new StdioServerTransport());
