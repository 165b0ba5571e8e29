// What the commands that stand in a host's config have in common: `record` and `guard`.
import { constants } from "node:os";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import type { Ending } from "../proxy/relay.js";
import type { ProxiedServer } from "../proxy/upstream.js";
import { repeated } from "./options.js";
import { parseHeaders } from "./source.js";

export interface ProxyFlags {
  url?: string;
  header?: string[];
}

export function withProxiedServer(command: Command): Command {
  return command
    .argument("[command...]", "the server's command, after --")
    .option("--url <url>", "a Streamable HTTP server, in place of a command")
    .option("--header <name: value>", "an HTTP header (repeatable)", repeated);
}

export function proxiedServerOf(command: string[], { url, header }: ProxyFlags): ProxiedServer {
  if (command.length > 0 === (url !== undefined))
    throw new InputError("Give either the server's command after --, or its --url.");
  if (url !== undefined) return { url, headers: header && parseHeaders(header) };
  if (header) throw new InputError("--header needs --url.");
  return { command };
}

/** Serves the host until the server ends, and then ends the same way. */
export async function serve(proxy: () => Promise<Ending>): Promise<never> {
  // A host that has closed our stderr must not end the session.
  process.stderr.on("error", () => {});
  const { code, signal } = await proxy();
  if (signal) process.kill(process.pid, signal);
  // The host may keep stdin open, and Node ignores some signals.
  process.exit(signal ? 128 + constants.signals[signal] : (code ?? 1));
}
