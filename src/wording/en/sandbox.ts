import type { Facts } from "../../run/types.js";

const CONTAINER =
  "run argproof in a throw-away container with no network (docker run --rm --network none …) and pass --live-generated '*' there";

export const notices = {
  "sandbox-unsupported": ({ system }: Facts<"system">) =>
    `On ${system}, only a server that runs on Node 26 or later can be sandboxed. For this one, ${CONTAINER}.`,
  "sandbox-absent": () =>
    `The sandbox needs bubblewrap, and bwrap is not on PATH. Install it (apt install bubblewrap, dnf install bubblewrap), or ${CONTAINER}.`,
  "sandbox-broken": ({ detail }: Facts<"detail">) =>
    `The sandbox could not be set up (${detail}). A container may forbid the user namespaces that bubblewrap needs. Allow them, or ${CONTAINER}.`,
  "sandbox-needs-program": ({ program }: Facts<"program">) =>
    `The sandbox needs the program ${program}, which is not on PATH.`,
  "sandbox-restricted": () =>
    "This system forbids the user namespaces that the sandbox needs. To allow them, run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0",
  "sandbox-needs-node": ({ version, detail }: Facts<"version" | "detail">) =>
    `To get a sandbox, run the server on Node 26 or later. It runs on ${version}, and bubblewrap can't be used here (${detail}).`,
  "sandbox-limit": ({ limit }: Facts<"limit">) =>
    `The server passed the sandbox's limit on ${limit} and was ended, so this sample was not followed. ARGPROOF_SANDBOX_MB sets the limit on memory and files.`,
  "sandbox-leaks": ({ doors }: Facts<"doors">) =>
    `The sandbox failed its self-test, so it was not used. Left open: ${doors}. Check which bwrap and node are on PATH, or ${CONTAINER}.`,
  "sandbox-no-start": ({ detail }: Facts<"detail">) =>
    `The server starts outside the sandbox but not inside, where it sees only its runtime and project, and a stand-in for its back ends. Name any other path that it reads with --sandbox-read PATH, and any answer that it needs under backend in argproof.yaml. It said: ${detail}`,
  "sandbox-needs-service": ({ address, detail }: Facts<"address" | "detail">) =>
    `The server does not start in the sandbox: it connects to ${address}, and the stand-in speaks only HTTP. Have the command start that service first, as in -- sh -c 'START-SERVICE && exec SERVER', and it runs in the sandbox too. It said: ${detail}`,
  "listed-from-stand-in": () =>
    "The server made requests before it listed its tools, and got the stand-in's answers. With its real back end it may list others.",
  "sandbox-unseen": ({ detail }: Facts<"detail">) =>
    `In the sandbox, the valid sample ended in an error before anything was seen to accept it, so errors on the other samples prove nothing. Give the tool an example that works offline, or use --live on a test instance. It said: ${detail}`,
};
