import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { cliPath, scratch } from "../support/cli.js";

const CLIENTS = { "1.x": [Client1, Transport1], "2.x": [Client2, Transport2] };
export const SDKS = Object.keys(CLIENTS);

/** An official client as the host of `argproof …args`. */
export async function host(sdk, args, { options, env, prepare } = {}) {
  const [Client, Transport] = CLIENTS[sdk];
  const client = new Client({ name: "host", version: "1" }, options);
  prepare?.(client);
  const cwd = scratch();
  await client.connect(new Transport({ command: process.execPath, args: [cliPath, ...args], cwd, env }));
  onTestFinished(() => client.close());
  const call = async (name, values) => (await client.callTool({ name, arguments: values })).content[0].text;
  return { client, call };
}
