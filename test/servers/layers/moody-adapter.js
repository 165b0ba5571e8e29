// A host that does what each sample's `mood`, or a schema's `title`, says, over the real SDK client.
import { homedir } from "node:os";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const never = () => new Promise(() => {});

const MOODS = {
  exit: () => process.exit(7),
  reject() {
    Promise.reject(new Error("nobody caught this"));
    return never();
  },
  hang: never,
  spin() {
    while (true);
  },
  throw: () => Promise.reject(new Error("not today")),
  chatter: () => void process.stdout.write("a log line with no end"),
  tell: () => ({ pid: process.pid, home: homedir(), cwd: process.cwd(), env: process.env }),
};

export default {
  packages: ["@modelcontextprotocol/sdk"],
  options: { moody: true },
  jsonOnly: true,
  async open({ server }) {
    const client = new Client({ name: "moody", version: "1" });
    await client.connect(new StdioClientTransport(server));
    return {
      async list() {
        const { tools } = await client.listTools();
        await MOODS[tools[0].inputSchema.title]?.();
        return tools;
      },
      async call({ tool, text }) {
        const made = JSON.parse(text);
        await client.callTool({ name: tool, arguments: (await MOODS[made.mood]?.()) ?? made });
      },
      close: () => client.close(),
    };
  },
};
