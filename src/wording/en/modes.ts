import type { Facts } from "../../run/types.js";
import { count } from "./phrases.js";

export const INSIDE_IMAGE =
  'docker run --rm --network none -v "$PWD/node_modules:/audit/node_modules:ro" --entrypoint node IMAGE /audit/node_modules/argproof/dist/cli.js audit -- COMMAND';
const HOW_TO_GO_LIVE = "To run its real handlers, name them with --live (given samples) or --live-generated.";
const ASK_FOR_EXAMPLE =
  "Give a call that works as the tool's example in argproof.yaml, or send your own with --samples.";

export const notices = {
  "not-held:no-tap": () =>
    "argproof can't see the arguments inside this server. That takes a Node or Python SDK, and a start-up that passes its environment on.",
  "not-held:own-dispatcher": () =>
    "The server dispatches calls with its own code, so argproof can't intercept its handlers.",
  "not-held:dispatcher-replaced": () =>
    "The server replaces the SDK's tools/call handler, so argproof can't intercept its handlers.",
  "not-held:method-overridden": () =>
    "The server overrides an SDK method on the way to its handlers, so argproof can't intercept them.",
  "not-held:transport-wrapped": () =>
    "The server's own code sees a call before the SDK does, so argproof can't intercept its handlers.",
  "not-held:middleware": () =>
    "The server has middleware on tools/call, so argproof can't intercept its handlers.",
  "not-held:unknown-tool": () => "The tool is listed, but the tap found no handler to intercept.",
  "not-held:canary-failed": () =>
    "The tap failed to intercept a trial call, so it is not relied on for any handler.",
  "remote-server": () =>
    `argproof can't intercept or sandbox a remote server, so only its schemas were checked. --profile and --through need no call either. If you have its code, give the command that serves it after --. ${HOW_TO_GO_LIVE} --plan lists those calls first.`,
  "in-container": () =>
    `The server runs in a container, which argproof can neither tap nor sandbox. To audit it inside an image that has Node:\n${INSIDE_IMAGE}`,
  "not-tools": ({ prompts, templates }: Facts<"prompts" | "templates">) => {
    const kinds = [count(Number(prompts), "prompt"), count(Number(templates), "resource template")];
    return `Not checked: ${kinds.filter((kind) => !kind.startsWith("0")).join(" and ")}. argproof checks only tools.`;
  },
  "http-unconfined": () =>
    `An HTTP server can be sandboxed only with bubblewrap, at a localhost URL, and where user namespaces may be nested. Audit this one over stdio. ${HOW_TO_GO_LIVE}`,
  "generated-not-sent": () =>
    "Generated samples were not sent. --live-generated sends them to the real handler.",
  "nothing-live": () =>
    "The handler did not run: --live sends only given samples and contract cases, and there were none.",
  "base-failed": ({ sample }: Facts<"sample">) =>
    `The base sample ${sample} did not get to the handler. ${ASK_FOR_EXAMPLE}`,
  "base-unseen": ({ sample }: Facts<"sample">) =>
    `The base sample ${sample} got an error, so other errors prove nothing. ${ASK_FOR_EXAMPLE}`,
  "handler-stalled": ({ detail }: Facts<"detail">) =>
    `The handler ended every valid sample with an error before it did anything, so its fields were not followed. ${ASK_FOR_EXAMPLE} It said: ${detail}`,
  "schema-unusable": () => "No samples could be made, since the schema has a fault.",
  "schema-too-slow": () =>
    "Checking values against the schema took too long. The usual causes are a pattern that backtracks, and unions or references that multiply.",
  "tool-changed": () => "The tool changed or vanished during the audit. It was judged by its first listing.",
  "tools-added": ({ tools }: Facts<"tools">) =>
    `These tools were added during the audit, and were not checked: ${tools}. Register them before the server connects.`,
  "stdout-noise:glued": () =>
    "The server wrote text on stdout with no line end before a message. argproof read past it, but the SDK's client loses that message. Log to stderr.",
  "stdout-noise:line": () =>
    "The server, or what starts it, wrote lines on stdout that are no MCP messages. Some hosts report them as errors. Log to stderr.",
  "not-forwarded": () => "It was not sent on to the server.",
  "nothing-sent": () => "No sample was sent to it.",
  "dry-run-only": () => "It was skipped because of --dry-run. Without that, it runs in the sandbox.",
  "started-outside": () =>
    "The server did not start in the sandbox at first, so it was started once outside, where it got no call.",
  "sandbox-no-tools": () => "The server lists no tools inside the sandbox, so it was not used.",
  "restarted-unconfined": ({ count }: Facts<"count">) =>
    `The server's start-up code ran ${count} times outside the sandbox, since calls kept ending or blocking it.`,
  "handler-ran": () =>
    "A call succeeded without being intercepted, so its handler ran. Some calls go to a process that has no tap.",
  "unsent:handler-ran": () =>
    "The dry run was stopped, since a handler ran. The other samples were not sent.",
  "not-followed:closed": () =>
    "The server ended while the handler ran, so the call was not followed further.",
  "not-followed:timeout": () => "The handler did not finish in time, so the call was not followed further.",
  "not-followed:unsent": () => "The handler was not run on this sample, after too many crashes or hangs.",
  "answered-by-state": ({ count, detail }: Facts<"count" | "detail">) =>
    `${count} samples got no verdict, since the server answered from its state and not by their arguments: ${detail}`,
  "fields-unexercised": ({ list }: Facts<"list">) =>
    `Every call with these fields was turned away, so they were not checked: ${list}. Give a call that has them as the tool's example in argproof.yaml.`,
  "not-json": () => "Not sent: the text is not JSON, so only a host can take it.",
  "answered-before-handler": () => "A successful result came, though the handler was not entered.",
  "no-verdict": () => "The server asked for more input instead of answering.",
  "calls-lost": ({ detail }: Facts<"detail">) => `Some calls got no verdict: ${detail}`,
  "unsent:not-held": () =>
    "Some samples were not sent: after a restart, or as another principal, the tool was not listed or could not be intercepted.",
  "unsent:too-many-failures": () => "Some samples were not sent, after too many crashes or hangs.",
  "unsent:no-restart": () => "Some samples were not sent: the server did not start again.",
  "unexplained-crash": ({ detail }: Facts<"detail">) =>
    `The server ended during the audit, and no single sample reproduces that. It ${detail}`,
  "restart-failed": ({ detail }: Facts<"detail">) => `The server did not start again. ${detail}`,
};
