import { tryParse } from "../json/text.js";
import { isObject, type JsonObject } from "../json/value.js";
import { lineSplitter, MAX_LINE_LENGTH } from "./lines.js";
import { answerTo, replyFrom } from "./messages.js";
import type { Program } from "./process.js";
import type { Connection, Reply, RequestId } from "./types.js";

/** Text on stdout that is not JSON-RPC: a line of its own, or in front of a message on one line. */
export type Noise = "line" | "glued";

/**
 * Talks to a program over its stdin and stdout. Requests are pipelined, so the timeout measures silence:
 * every pending request times out once no reply at all has come for that long.
 */
export function connectStdio(
  program: Program,
  timeoutMs: () => number,
  onNoise: (noise: Noise) => void = () => {},
): Connection {
  const waiting = new Map<RequestId, (reply: Reply) => void>();
  const outbox: string[] = [];
  let closed: Reply | undefined;
  let timer: NodeJS.Timeout | undefined;

  /** The messages of one tick go out in one write. */
  function write(text: string): void {
    if (outbox.length === 0) process.nextTick(() => program.stdin.write(`${outbox.splice(0).join("\n")}\n`));
    outbox.push(text);
  }

  function restartTimer(): void {
    clearTimeout(timer);
    if (waiting.size > 0) timer = setTimeout(timeOut, timeoutMs());
  }

  /** Reads the pipe once more first: argproof may have been busy with another server while the reply came. */
  function timeOut(): void {
    const expired = timer;
    setImmediate(() => timer === expired && settleAll({ type: "timeout" }));
  }

  function settleAll(reply: Reply): void {
    clearTimeout(timer);
    for (const settle of waiting.values()) settle(reply);
    waiting.clear();
  }

  function close(detail: string): void {
    closed ??= { type: "closed", detail };
    settleAll(closed);
  }

  function receive(line: string): void {
    const message = messageIn(line, onNoise);
    if (message === undefined) return;
    if (message.method !== undefined) {
      const answer = answerTo(message);
      // A server that asks and never reads must not fill our memory.
      if (answer !== undefined && program.stdin.writableLength < MAX_LINE_LENGTH) write(answer);
      return;
    }
    const reply = replyFrom(message);
    if (reply === undefined) return;
    waiting.get(message.id as RequestId)?.(reply);
    waiting.delete(message.id as RequestId);
  }

  const split = lineSplitter(receive, () => close(`wrote a line of more than ${MAX_LINE_LENGTH >> 20} MB`));
  program.stdout.on("data", (chunk: string) => {
    const before = waiting.size;
    if (closed === undefined) split(chunk);
    if (waiting.size < before) restartTimer();
  });
  void program.exitReport().then(close);

  return {
    request({ id, text }) {
      if (closed) return Promise.resolve(closed);
      write(text);
      return new Promise((resolve) => {
        waiting.set(id, resolve);
        if (waiting.size === 1) restartTimer();
      });
    },
    notify: async ({ text }) => write(text),
    close: async () => close("was closed"),
  };
}

/** Servers log to stdout, and not always with a line end before their next message. */
function messageIn(line: string, onNoise: (noise: Noise) => void): JsonObject | undefined {
  const start = line.search(/\{\s*"(jsonrpc|result|error|id|method)"/);
  const whole = start >= 0 || line.includes('"jsonrpc"') ? tryParse(line) : undefined;
  const message = whole === undefined && start > 0 ? tryParse(line.slice(start)) : whole;
  if (isObject(message) && (message.id !== undefined || message.jsonrpc !== undefined)) {
    if (whole === undefined) onNoise("glued");
    return message;
  }
  if (line.trim() !== "") onNoise("line");
  return undefined;
}
