// The Node process behind a command. Launchers need child processes, so Node's permission model starts it directly.
import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { attempt } from "../common/attempt.js";
import type { Launch } from "../mcp/types.js";
import type { ProofEvent } from "../tap/events.js";

export interface NodeProcess {
  version: string;
  command: string[];
  cwd: string;
  /** What a launcher added or changed. */
  env: NodeJS.ProcessEnv;
}

/** `proof` comes from a start outside the sandbox. Without one, only a command that names Node itself will do. */
export function nodeProcessOf({ command, cwd, env }: Launch, proof?: ProofEvent): NodeProcess | undefined {
  const [program = "", ...args] = command;
  if (proof?.start && proof.versions.node) {
    const isLaunchers = ([name, value]: [string, string]) =>
      value !== env[name] && !name.startsWith("ARGPROOF_");
    const added = Object.fromEntries(Object.entries(proof.start.env).filter(isLaunchers));
    return { ...proof.start, version: proof.versions.node, env: added };
  }
  if (!/^node(js|\.exe)?$/.test(basename(program))) return undefined;
  // The program may be a version manager's shim.
  const ask = ["-p", "JSON.stringify([process.execPath, process.versions.node])"];
  return attempt(() => {
    const answer = execFileSync(program, ask, {
      cwd,
      env: { ...env, NODE_OPTIONS: undefined },
      stdio: "pipe",
    });
    const [path, version] = JSON.parse(answer.toString());
    return { version, command: [path, ...args], cwd, env: {} };
  });
}
