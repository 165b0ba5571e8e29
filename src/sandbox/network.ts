// A sandbox whose network argproof can reach into, through network.entry.ts.
import type { ChildProcess } from "node:child_process";
import { shippedFile } from "../files/shipped.js";
import type { Launch } from "../mcp/types.js";
import type { Network } from "../stand-in/loopback.js";
import type { NetworkRequest, NetworkResponse, Numbered } from "./network-messages.js";

/** To bind low ports, to add addresses, and to map the user into the nested sandbox. */
const CAPABILITIES = ["CAP_NET_BIND_SERVICE", "CAP_NET_ADMIN", "CAP_SETFCAP"];

/** These namespaces confine nothing but the network. The rest is up to the sandbox inside them. */
const OUTER_OPTIONS = [
  [
    "--unshare-user",
    "--uid",
    "0",
    "--gid",
    "0",
    "--unshare-net",
    "--die-with-parent",
    "--dev-bind",
    "/",
    "/",
  ],
  ["--cap-drop", "ALL", ...CAPABILITIES.flatMap((capability) => ["--cap-add", capability])],
].flat();

/** Bubblewrap's options for the sandbox inside: it keeps that network, and runs as the real user again. */
export const nestedOptions = () => [
  "--share-net",
  "--uid",
  `${process.getuid?.()}`,
  "--gid",
  `${process.getgid?.()}`,
];

/** Starts `confined` in a new network, once `prepare` has set that up. */
export function inOwnNetwork(
  bubblewrap: string,
  confined: Launch,
  prepare: (network: Network) => Promise<void>,
): Launch {
  return {
    command: [bubblewrap, ...OUTER_OPTIONS, "--", process.execPath, shippedFile("network.js")],
    cwd: confined.cwd,
    // The server's variables would load the tap, or the user's own preloads, outside the sandbox.
    env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    descriptors: [...(confined.descriptors ?? []), "ipc"],
    onSpawn(child) {
      const ask = requester(child);
      const network: Network = {
        listen: (host, port) => ask({ type: "listen", host, port }),
        listenUdp: (host, port) => ask({ type: "listenUdp", host, port }),
        connect: (host, port) => ask({ type: "connect", host, port }),
        claim: (host) => ask({ type: "claim", host }),
      };
      prepare(network)
        .then(() => ask({ type: "start", launch: confined }))
        .catch(() => child.kill());
    },
  };
}

function requester(child: ChildProcess) {
  const waiting = new Map<number, (response: NetworkResponse, handle?: unknown) => void>();
  let lastSerial = 0;
  child.on("message", (response: Numbered<NetworkResponse>, handle) =>
    waiting.get(response.serial)?.(response, handle),
  );
  child.on("disconnect", () => {
    for (const settle of waiting.values()) settle({ error: "the sandbox has ended" });
  });
  return <Handle>(request: NetworkRequest) =>
    new Promise<Handle>((resolve, reject) => {
      const serial = ++lastSerial;
      const settle = ({ error }: NetworkResponse, handle?: unknown) => {
        waiting.delete(serial);
        if (error === undefined) resolve(handle as Handle);
        else reject(new Error(error));
      };
      waiting.set(serial, settle);
      child.send({ ...request, serial }, (error) => error && settle({ error: error.message }));
    });
}
