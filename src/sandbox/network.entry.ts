// Owns the network namespace that a sandbox starts in. It makes sockets there and hands them to argproof.
// The sandbox is nested inside, with no capability, so only this program can bind a low port.
import { execFileSync, spawn } from "node:child_process";
import { createSocket, type Socket as UdpSocket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { constants } from "node:os";
import { messageOf } from "../common/errors.js";
import type { Launch } from "../mcp/types.js";
import type { NetworkRequest, NetworkResponse, Numbered } from "./network-messages.js";

type Handle = Server | Socket | UdpSocket;

async function ready(handle: Handle, event: string): Promise<Handle> {
  await once(handle, event);
  return handle;
}

async function perform(request: NetworkRequest): Promise<Handle | undefined> {
  switch (request.type) {
    case "listen":
      return ready(createServer((early) => early.destroy()).listen(request.port, request.host), "listening");
    case "listenUdp":
      return ready(createSocket("udp4").bind(request.port, request.host), "listening");
    case "connect":
      return ready(connect(request.port, request.host).pause(), "connect");
    case "claim":
      execFileSync("ip", ["address", "replace", `${request.host}/32`, "dev", "lo"], { stdio: "ignore" });
      return undefined;
    case "start":
      start(request.launch);
      return undefined;
  }
}

function start({ command: [program = "", ...args], env, descriptors = [] }: Launch): void {
  const stdio = [0, 1, 2, ...descriptors.map((_, index) => 3 + index)];
  spawn(program, args, { env, stdio }).on("exit", (code, signal) => {
    process.exit(signal ? 128 + constants.signals[signal] : code);
  });
}

process.on("message", async (request: Numbered<NetworkRequest>) => {
  const respond = (response: NetworkResponse, handle?: Handle) =>
    process.send?.({ ...response, serial: request.serial }, handle as Server, {}, () => {
      // Node closes a connection that it has passed on, but not a listener.
      if (handle && "close" in handle) handle.close();
    });
  try {
    respond({}, await perform(request));
  } catch (error) {
    respond({ error: messageOf(error) });
  }
});
