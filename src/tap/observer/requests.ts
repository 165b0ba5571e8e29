// The tap follows calls through an SDK. In a server that has none, each call is followed from its line on stdin.
import { AsyncLocalStorage } from "node:async_hooks";
import { tryParseExact } from "../../json/text.js";
import { isObject } from "../../json/value.js";
import type { RequestId } from "../../mcp/types.js";
import { wrap } from "./wrap.js";

const REPLY = /"(result|error)"\s*:/;
const SDK_READER = /processReadBuffer/;
const NEWLINE = "\n";

/** The id is taken away at the reply, since a loop that this call began may go on to serve the next. */
const calls = new AsyncLocalStorage<{ id?: RequestId }>();

const unanswered = new Set<RequestId | undefined>();

export const isUnansweredOnStdin = (id: RequestId) => unanswered.has(id);

export const idFromStdin = () => calls.getStore()?.id;

/** Waits until stdin is asked for: opening it would make it non-blocking for a launcher's children too. */
export function watchRequests(): void {
  const descriptor = Object.getOwnPropertyDescriptor(process, "stdin") as PropertyDescriptor;
  const get = () => {
    Object.defineProperty(process, "stdin", descriptor);
    followLines();
    return process.stdin;
  };
  Object.defineProperty(process, "stdin", { ...descriptor, get });
}

function followLines(): void {
  let line = "";
  let hasSdk: boolean | undefined;
  wrap(process.stdin, "emit", (emit, stdin, args) => {
    if (args[0] !== "data") return emit.apply(stdin, args);
    hasSdk ??= process.stdin.listeners("data").some((listener) => SDK_READER.test(String(listener)));
    if (hasSdk) return emit.apply(stdin, args);
    for (let rest = args[1] as Buffer | string; rest.length > 0; ) {
      const end = rest.indexOf(NEWLINE) + 1 || rest.length;
      const piece = rest.slice(0, end);
      rest = rest.slice(end);
      line += piece;
      const isWhole = line.endsWith(NEWLINE);
      const id = isWhole ? idOfCall(line) : undefined;
      if (isWhole) line = "";
      unanswered.add(id);
      calls.run({ id }, () => emit.call(stdin, "data", piece));
    }
    return true;
  });
  wrap(process.stdout, "write", (write, stdout, args) => {
    const call = calls.getStore();
    if (call && REPLY.test(String(args[0]))) {
      unanswered.delete(call.id);
      call.id = undefined;
    }
    return write.apply(stdout, args);
  });
}

function idOfCall(line: string): RequestId | undefined {
  const message = tryParseExact(line);
  return isObject(message) && message.method === "tools/call" ? (message.id as RequestId) : undefined;
}
