// Each server class of both SDKs, joined in memory to its own official client.
import { Client as Client2 } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport as Transport1 } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server as Server1 } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer as McpServer1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import {
  McpServer as McpServer2,
  Server as Server2,
  InMemoryTransport as Transport2,
} from "@modelcontextprotocol/server";
import { register } from "argproof";
import { onTestFinished } from "vitest";

const info = { name: "test", version: "1.0.0" };

export const SERVERS = [
  ["1.x McpServer", McpServer1, Client1, Transport1],
  ["1.x Server", Server1, Client1, Transport1],
  ["2.x McpServer", McpServer2, Client2, Transport2],
  ["2.x Server", Server2, Client2, Transport2],
].map(([name, Server, Client, Transport]) => {
  const create = () => new Server(info);

  /** `authInfo` reaches the server as a transport that had checked a token would pass it. */
  async function connect(server, authInfo) {
    const [near, far] = Transport.createLinkedPair();
    const send = near.send.bind(near);
    near.send = (message, options) => send(JSON.parse(JSON.stringify(message)), { ...options, authInfo });
    const client = new Client(info);
    await Promise.all([server.connect(far), client.connect(near)]);
    onTestFinished(() => client.close());
    return client;
  }

  function serve(tools, options, authInfo) {
    const server = create();
    register(server, tools, options);
    return connect(server, authInfo);
  }

  return { name, isLowLevel: !name.includes("Mcp"), create, connect, serve };
});

export const text = (result) => result.content[0].text;
