// A program that a call starts is recorded and not run. The real one would wait for a network that
// isn't there, once for every sample. The stand-in gives its exit code and output.
import childProcess, { type ChildProcess, type StdioOptions } from "node:child_process";
import { PassThrough, Writable } from "node:stream";
import { shellLine } from "../../common/shell.js";
import type { RequestId } from "../../mcp/types.js";
import type { Effect } from "../../run/types.js";
import type { Answer } from "../../stand-in/answers.js";
import { actionsOf, currentScript, reportWrites, textOf } from "./actions.js";
import { channel } from "./channel.js";
import { wrap } from "./wrap.js";

const SHELL = /(^|\/)(ba|da|z)?sh$/;
/** Above any real process id, so that a signal to it reaches nothing. */
const NO_SUCH_PID = 2 ** 30;

interface SyncOptions {
  shell?: boolean | string;
  encoding?: string;
  input?: unknown;
}

export function standInForPrograms(): void {
  // Every asynchronous way to start a program ends here.
  wrap(childProcess.ChildProcess.prototype, "spawn", (original, child, args) => {
    const options = args[0] as { file: string; args: string[]; stdio?: StdioOptions };
    const id = callThatStarts(options.file);
    if (id === undefined) return original.apply(child, args);
    const action = commandOf(options.args.map(String));
    const answer = actionsOf(id).answerCommand(action, currentScript());
    playChild(child as ChildProcess, options.stdio, action, answer);
    return 0;
  });

  for (const name of ["spawnSync", "execFileSync", "execSync"]) {
    wrap(childProcess, name, (original, self, args) => {
      const [file, list] = args;
      const id = typeof file === "string" ? callThatStarts(file) : undefined;
      if (id === undefined) return original.apply(self, args);
      const options = (Array.isArray(list) ? args[2] : (list ?? args[2])) as SyncOptions | undefined;
      const words = [file, ...(Array.isArray(list) ? list : [])].map(String);
      const action = commandOf(name === "execSync" || options?.shell ? ["sh", "-c", words.join(" ")] : words);
      const answer = actionsOf(id).answerCommand(
        { ...action, body: textOf(options?.input) },
        currentScript(),
      );
      const result = syncResult(answer ?? { status: 1, body: "" }, options);
      if (name === "spawnSync") return result;
      if (result.status === 0) return result.stdout;
      throw Object.assign(new Error(`Command failed: ${action.target}\n${result.stderr}`), result);
    });
  }
}

/** Undefined where the real program must run: outside a call, or for a loader's compiler, such as tsx's. */
function callThatStarts(file: string): RequestId | undefined {
  return /\/node_modules\/.*\/esbuild$/.test(file) ? undefined : channel.currentId();
}

function commandOf(words: string[]): Effect {
  const [program = "", flag, line = ""] = words;
  const isShellLine = words.length === 3 && SHELL.test(program) && flag === "-c";
  return isShellLine
    ? { kind: "process", target: line }
    : { kind: "process", target: shellLine(words), words };
}

function outputsOf({ status, body }: Answer): [stdout: string, stderr: string] {
  return status === 0 ? [body, ""] : ["", body];
}

function syncResult(answer: Answer, { encoding = "buffer" }: SyncOptions = {}) {
  const [stdout, stderr] = outputsOf(answer).map((text) =>
    encoding === "buffer" ? Buffer.from(text) : text,
  );
  return {
    pid: NO_SUCH_PID,
    status: answer.status,
    signal: null,
    output: [null, stdout, stderr],
    stdout,
    stderr,
  };
}

/** Makes `child` act as a process that prints its answer and exits. With no answer it runs for ever. */
function playChild(
  child: ChildProcess,
  stdio: StdioOptions | undefined,
  action: Effect,
  answer?: Answer,
): void {
  const isPipe = (index: number) => ((Array.isArray(stdio) ? stdio[index] : stdio) ?? "pipe") === "pipe";
  const stdin = isPipe(0) ? new Writable({ write: (_chunk, _encoding, done) => done() }) : null;
  const [stdout = null, stderr = null] = [1, 2].map((index) => (isPipe(index) ? new PassThrough() : null));
  if (stdin) reportWrites(stdin, ["write", "end"], action);
  // Left in place, the handle of a process that never started would send signals to the whole group.
  (child as unknown as { _handle: { close(): void } })._handle.close();
  const streams = { stdin, stdout, stderr, stdio: [stdin, stdout, stderr] };
  Object.assign(child, streams, { _handle: null, pid: NO_SUCH_PID, spawnargs: action.words ?? [] });
  process.nextTick(() => child.emit("spawn"));
  if (answer === undefined) return;
  setImmediate(() => {
    for (const [index, text] of outputsOf(answer).entries()) [stdout, stderr][index]?.end(text);
    setImmediate(() => {
      Object.assign(child, { exitCode: answer.status });
      for (const event of ["exit", "close"]) child.emit(event, answer.status, null);
    });
  });
}
