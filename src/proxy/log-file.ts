// A file of JSON lines that several proxies may append to at once.
import { closeSync, constants, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export interface LogKind {
  /** As in "it is not a recording". */
  name: string;
  /** Matches the start of such a file. Any other file is left alone. */
  opening: RegExp;
}

export function startsLike(descriptor: number, { opening }: LogKind): boolean {
  const head = Buffer.alloc(1024);
  const text = head.toString("utf8", 0, readSync(descriptor, head, 0, head.length, 0));
  return opening.test(text);
}

/**
 * Appends in one write, so that other processes' lines can't interleave. The file is opened anew each time,
 * so that the user may move or delete it.
 */
export function appendTo(path: string, kind: LogKind, linesFor: (isEmpty: boolean) => string): void {
  const { O_RDWR, O_APPEND, O_CREAT, O_NONBLOCK } = constants;
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK, 0o600);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a plain file");
    const last = Buffer.from("\n");
    if (stats.size > 0) {
      if (!startsLike(descriptor, kind)) throw new Error(`it is not ${kind.name}, so it was left alone`);
      readSync(descriptor, last, 0, 1, stats.size - 1);
    }
    const lineEnd = last.toString() === "\n" ? "" : "\n";
    writeFileSync(descriptor, lineEnd + linesFor(stats.size === 0));
  } finally {
    closeSync(descriptor);
  }
}
