// The official MCP clients, called as an application with no model would call them.
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Adapter, AdapterContext, Host } from "../adapter.js";

const CLIENT_INFO = { name: "argproof", version: "1" };

export async function connectSdk1({ load, server }: AdapterContext): Promise<Client> {
  const [{ Client }, { StdioClientTransport }] = await Promise.all([
    load<typeof import("@modelcontextprotocol/sdk/client/index.js")>(
      "@modelcontextprotocol/sdk/client/index.js",
    ),
    load<typeof import("@modelcontextprotocol/sdk/client/stdio.js")>(
      "@modelcontextprotocol/sdk/client/stdio.js",
    ),
  ]);
  const client = new Client(CLIENT_INFO);
  await client.connect(new StdioClientTransport(server));
  return client;
}

interface AnyClient {
  listTools(): Promise<{ tools: { inputSchema: unknown }[] }>;
  callTool(params: { name: string; arguments: Record<string, unknown> }): Promise<unknown>;
  close(): Promise<void>;
}

function asHost(client: AnyClient): Host {
  return {
    list: async () => (await client.listTools()).tools,
    call: ({ tool, text }) => client.callTool({ name: tool, arguments: JSON.parse(text) }),
    close: () => client.close(),
  };
}

export const sdk1: Adapter = {
  jsonOnly: true,
  hasModel: false,
  open: async (context) => asHost(await connectSdk1(context)),
};

export const sdk2: Adapter = {
  jsonOnly: true,
  hasModel: false,
  async open({ load, server, options }) {
    const [{ Client }, { StdioClientTransport }] = await Promise.all([
      load<typeof import("@modelcontextprotocol/client")>("@modelcontextprotocol/client"),
      load<typeof import("@modelcontextprotocol/client/stdio")>("@modelcontextprotocol/client/stdio"),
    ]);
    const client = new Client(
      CLIENT_INFO,
      options.versionNegotiation ? { versionNegotiation: { mode: "auto" } } : {},
    );
    await client.connect(new StdioClientTransport(server));
    return asHost(client);
  },
};
