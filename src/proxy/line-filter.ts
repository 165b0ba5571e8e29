import { Transform, type TransformCallback } from "node:stream";
import { MAX_LINE_LENGTH } from "../mcp/lines.js";

/** The first and last bytes of a line that was too large to keep. */
export interface Edges {
  head: string;
  tail: string;
}

export interface LineHandlers {
  /** Gets a line's bytes, with its line break if it has one. It passes on what it wants with `push`. */
  onLine(line: Buffer): void;
  /** Without it, lines of any length are kept. */
  onTooLarge?(edges: Edges): void;
  /** Asked after each chunk. No more is read until what it returns has settled. */
  backlog?(): Promise<unknown> | undefined;
  /** The output ends only once what it returns has settled. */
  onEnd?(): Promise<unknown> | undefined;
}

const NEWLINE = 0x0a;
const EDGE_BYTES = 1024;

/** Cuts a stream into lines without decoding it, so that a line can be passed on byte for byte. */
export class LineFilter extends Transform {
  #pieces: Buffer[] = [];
  #length = 0;
  /** Set once the current line is past the limit. */
  #head: string | undefined;

  constructor(private readonly handlers: LineHandlers) {
    super();
  }

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1;
      this.#add(chunk.subarray(start, end || chunk.length));
      if (end === 0) break;
      this.#endLine();
      start = end;
    }
    after(this.handlers.backlog?.(), done);
  }

  override _flush(done: TransformCallback): void {
    if (this.#length > 0) this.#endLine();
    after(this.handlers.onEnd?.(), done);
  }

  #add(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length <= MAX_LINE_LENGTH || !this.handlers.onTooLarge) return;
    const kept = Buffer.concat(this.#pieces);
    this.#head ??= kept.toString("utf8", 0, EDGE_BYTES);
    this.#pieces = [kept.subarray(-EDGE_BYTES)];
  }

  #endLine(): void {
    const [pieces, head] = [this.#pieces, this.#head];
    [this.#pieces, this.#length, this.#head] = [[], 0, undefined];
    const line = pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces);
    if (head === undefined) this.handlers.onLine(line);
    else this.handlers.onTooLarge?.({ head, tail: line.toString() });
  }
}

function after(waiting: Promise<unknown> | undefined, done: () => void): void {
  if (waiting) void waiting.then(() => done());
  else done();
}
