import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve as resolvePath } from "node:path";
import type { Readable, Writable } from "node:stream";
import spawn from "cross-spawn";
import { attempt } from "../common/attempt.js";
import { shellLine } from "../common/shell.js";
import { settlesWithin } from "../common/wait.js";
import { atExit } from "../files/cleanup.js";
import type { Launch } from "./types.js";

const STDERR_KEPT = 8192;
const STDERR_LINES = 12;
const GO_STACK = /^goroutine \d+ .*\n(?:.+\n\t.+\n?)+/gm;
const GRACE_MS = 1000;
/** Marks a program's descendants, which may leave its process group. */
const FAMILY = "ARGPROOF_FAMILY";

let started = 0;

/** A child process that is killed with all its descendants when it is stopped, or when argproof exits. */
export class Program {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Resolves, to how it ended, once its last output has been read. */
  readonly ended: Promise<string>;
  hasEnded = false;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #kill: () => void;
  #stderr = "";

  constructor({
    command: [program = "", ...args],
    cwd,
    env,
    descriptors = [],
    onSpawn,
    exceededLimit,
  }: Launch) {
    const family = `${process.pid}-${Date.now()}-${started++}`;
    const child = spawn(program, args, {
      cwd,
      env: { ...env, [FAMILY]: family },
      detached: process.platform !== "win32",
      stdio: ["pipe", "pipe", "pipe", ...descriptors],
    }) as ChildProcessWithoutNullStreams;
    this.#child = child;
    onSpawn?.(child);
    this.#kill = atExit(() => {
      this.#signal("SIGKILL");
      killDescendants(child.pid, family);
    });
    // A write to a process that has ended fails, and `ended` reports the cause.
    this.stdin = child.stdin.on("error", () => {});
    this.stdout = child.stdout.setEncoding("utf8");
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      const all = this.#stderr + chunk;
      // Cut at white space, because the masker would not recognise half of a secret.
      this.#stderr = all.length > STDERR_KEPT ? all.slice(-STDERR_KEPT).replace(/^\S*/, "") : all;
    });
    this.ended = new Promise<string>((resolve) => {
      child.on("error", (error: NodeJS.ErrnoException) => resolve(startFailure(program, cwd, error)));
      child.on("exit", (code, signal) => {
        this.hasEnded = true;
        const limit = exceededLimit?.();
        const cause = limit ? `the sandbox's limit on ${limit}` : signal;
        const how = cause ? `was ended by ${cause}` : `exited with code ${code}`;
        // A descendant can keep the pipes open forever.
        void settlesWithin(once(child, "close"), 100).then(() => resolve(how));
      });
    }).finally(() => {
      this.hasEnded = true;
    });
  }

  /** The last lines of stderr, without stack frames. */
  stderrTail(): string {
    const lines = this.#stderr.replace(GO_STACK, "").replaceAll("\t", "  ").split(/\r?\n/);
    const telling = lines.filter((line) => line.trim() !== "" && !/^\s+at /.test(line));
    return telling.slice(-STDERR_LINES).join("\n");
  }

  /** How it ended ("exited with code 1"), followed by the last lines of its stderr. */
  async exitReport(): Promise<string> {
    return `${await this.ended}\n${this.stderrTail()}`.trimEnd();
  }

  /** `patient` lets it finish its work first: it may be writing real data. */
  async stop({ patient = false } = {}): Promise<void> {
    this.stdin.end();
    if (patient) await settlesWithin(this.ended, GRACE_MS);
    this.#signal("SIGTERM");
    await settlesWithin(this.ended, GRACE_MS);
    this.#kill();
    await this.ended;
    for (const stream of this.#child.stdio) stream?.destroy();
  }

  #signal(signal: NodeJS.Signals): void {
    const { pid } = this.#child;
    if (pid !== undefined) trySignal(process.platform === "win32" ? pid : -pid, signal);
  }
}

export const NOT_STARTED = "could not be started";

function startFailure(program: string, cwd: string, { code, message }: NodeJS.ErrnoException): string {
  if (code !== "ENOENT" && code !== "EACCES") return `${NOT_STARTED}: ${message}`;
  const cause = code === "ENOENT" ? `there is no command "${program}"` : `"${program}" is not executable`;
  return `${NOT_STARTED}: ${cause}.${commandHint(program, cwd)}`;
}

function commandHint(program: string, cwd: string): string {
  if (!existsSync(resolvePath(cwd, program))) {
    return /^[^\s/]+\s/.test(program) ? " Leave out the quotes around the command." : "";
  }
  const runner = /\.[cm]?js$/.test(program) ? "node" : program.endsWith(".py") ? "python" : undefined;
  return runner ? ` Did you mean: -- ${shellLine([runner, program])}` : "";
}

/** The process may have ended already. */
function trySignal(pid: number, signal: NodeJS.Signals): void {
  attempt(() => process.kill(pid, signal));
}

/** Finds descendants by the mark in their environment, which only Linux lets us read. */
function killDescendants(firstPid: number | undefined, family: string): void {
  if (process.platform !== "linux" || firstPid === undefined) return;
  const newest = Number(readFileSync("/proc/loadavg", "latin1").split(" ").at(-1));
  const isYounger = (pid: number) => (newest >= firstPid ? pid > firstPid : pid > firstPid || pid <= newest);
  for (const pid of readdirSync("/proc").map(Number).filter(isYounger)) {
    // It may have ended, or be another user's.
    const environment = attempt(() => readFileSync(`/proc/${pid}/environ`));
    if (environment?.includes(`${FAMILY}=${family}\0`)) trySignal(pid, "SIGKILL");
  }
}
