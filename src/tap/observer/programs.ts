// A program that a call starts is recorded, and a failing one runs in its place. The real one would
// wait for a network that isn't there, once for every sample.
import childProcess, { type ChildProcess } from "node:child_process";
import { shellLine } from "../../common/shell.js";
import { channel, reportEffect, reportWrites, textOf } from "./channel.js";
import { wrap } from "./wrap.js";

const SHELL = "/bin/sh";
const NOT_RUN = "argproof: the sandbox does not run this program";
const FAIL = `echo '${NOT_RUN}' >&2; exit 1`;

interface SyncOptions {
  shell?: boolean | string;
  encoding?: string;
  input?: unknown;
}

export function standInForPrograms(): void {
  // Every asynchronous way to start a program ends here.
  wrap(childProcess.ChildProcess.prototype, "spawn", (original, child, args) => {
    const options = args[0] as { file: string; args: string[] };
    const isShellLine = options.args.length === 3 && options.file === SHELL && options.args[1] === "-c";
    const line = isShellLine ? String(options.args[2]) : shellLine(options.args.map(String));
    if (isPartOfServer(options.file) || !record(line)) return original.apply(child, args);
    const result = original.call(child, { ...options, file: SHELL, args: [SHELL, "-c", FAIL] });
    // The stand-in reads nothing, and the broken pipe is not the server's fault.
    const stdin = (child as ChildProcess).stdin?.on("error", () => {});
    if (stdin) reportWrites(stdin, ["write", "end"], { kind: "process", target: line });
    return result;
  });

  for (const name of ["spawnSync", "execFileSync", "execSync"]) {
    wrap(childProcess, name, (original, self, args) => {
      const [file, list] = args;
      if (typeof file !== "string" || isPartOfServer(file)) return original.apply(self, args);
      const options = (Array.isArray(list) ? args[2] : (list ?? args[2])) as SyncOptions | undefined;
      const words = [file, ...(Array.isArray(list) ? list.map(String) : [])];
      const line = name === "execSync" || options?.shell ? words.join(" ") : shellLine(words);
      if (!record(line, options?.input)) return original.apply(self, args);
      const isText = options?.encoding !== undefined && options.encoding !== "buffer";
      const [stdout, stderr] = ["", NOT_RUN].map((text) => (isText ? text : Buffer.from(text)));
      const result = { pid: 0, status: 1, signal: null, output: [null, stdout, stderr], stdout, stderr };
      if (name === "spawnSync") return result;
      throw Object.assign(new Error(`Command failed: ${line}\n${NOT_RUN}`), result);
    });
  }
}

/** A compiler that a loader starts, such as tsx's, is part of the server. */
function isPartOfServer(file: string): boolean {
  return /\/node_modules\/.*\/esbuild$/.test(file);
}

/** False outside a call, where a launcher or the server's start-up needs the real program. */
function record(target: string, input?: unknown): boolean {
  const id = channel.currentId();
  if (id !== undefined) reportEffect(id, { kind: "process", target, body: textOf(input) });
  return id !== undefined;
}
