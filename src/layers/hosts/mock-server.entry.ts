// The only server that a host talks to. It lists the tool under test, notes each call and runs nothing.

import { openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { memberText } from "../../json/text.js";
import { lineSplitter } from "../../mcp/lines.js";
import { METHOD_NOT_FOUND } from "../../mcp/messages.js";
import { HANDSHAKE_PROTOCOL, PROTOCOL_KEY, SERVER_INFO_KEY, STATELESS_PROTOCOL } from "../../mcp/types.js";
import { TOOL_FILE, WIRE_FILE, type WireCall } from "./job.js";

interface Params {
  name?: string;
  protocolVersion?: string;
  _meta?: { [PROTOCOL_KEY]?: string };
}

const folder = process.argv[2] as string;
const wire = openSync(join(folder, WIRE_FILE), "a");
const serverInfo = { name: "argproof-mock", version: "1" };
const capabilities = { tools: {} };
const TOOL = "the tool's exact text";

let agreedProtocol = "unknown";

function resultOf(method: string, params: Params, line: string): object | undefined {
  const statelessProtocol = params._meta?.[PROTOCOL_KEY];
  const complete = statelessProtocol === undefined ? {} : { resultType: "complete" };
  const uncached = statelessProtocol === undefined ? {} : { ...complete, ttlMs: 0, cacheScope: "private" };
  switch (method) {
    case "initialize": {
      const { protocolVersion: asked = HANDSHAKE_PROTOCOL } = params;
      agreedProtocol = asked < STATELESS_PROTOCOL ? asked : HANDSHAKE_PROTOCOL;
      return { protocolVersion: agreedProtocol, capabilities, serverInfo };
    }
    case "server/discover": {
      const _meta = { [SERVER_INFO_KEY]: serverInfo };
      return { ...uncached, supportedVersions: [STATELESS_PROTOCOL], capabilities, _meta };
    }
    case "ping":
      return complete;
    case "tools/list":
      return { ...uncached, tools: [TOOL] };
    case "tools/call": {
      const call: WireCall = {
        tool: String(params.name),
        argumentsText: memberText(line, ["params", "arguments"]),
        protocol: statelessProtocol ?? agreedProtocol,
      };
      // Written before the reply, so that it is there when the host's turn ends.
      writeSync(wire, `${JSON.stringify(call)}\n`);
      return { ...complete, content: [{ type: "text", text: "ok" }] };
    }
    default:
      return undefined;
  }
}

function answer(line: string): void {
  if (line.trim() === "") return;
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined || method === undefined) return;
  const result = resultOf(method, params, line);
  const error = result ? undefined : { code: METHOD_NOT_FOUND, message: "Method not found" };
  const reply = JSON.stringify({ jsonrpc: "2.0", id, result, error });
  process.stdout.write(
    `${reply.replace(`"${TOOL}"`, () => readFileSync(join(folder, TOOL_FILE), "utf8"))}\n`,
  );
}

process.stdin.setEncoding("utf8").on("data", lineSplitter(answer));
