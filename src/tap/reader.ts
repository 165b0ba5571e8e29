import { closeSync, existsSync, fstatSync, openSync, readSync, unlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { InputError } from "../common/errors.js";
import { scratchFolder } from "../files/cleanup.js";
import { shippedFile } from "../files/shipped.js";
import { tryParse } from "../json/text.js";
import { lineSplitter } from "../mcp/lines.js";
import type { Mode } from "../run/types.js";
import type { EnvironmentEvent } from "./event-schema.js";
import { TAP_ENVIRONMENT, TAP_FILE, TAP_HTTP, TAP_MODE, type TapEvent } from "./events.js";
import { environmentsBelow } from "./process-environments.js";

export type OnEnvironment = (variables: Record<string, string>) => void;

/** argproof's end of a tap: the private file, and the environment that makes a server write to it. */
export class Tap {
  readonly #folder = scratchFolder();
  readonly file = join(this.#folder.path, "events.jsonl");
  #current: EventFile;
  /** The file that `drain` last took away. A tap may write to it a moment longer. */
  #retired: EventFile | undefined;

  readonly #onEnvironment: OnEnvironment | undefined;

  constructor(onEnvironment?: OnEnvironment) {
    this.#onEnvironment = onEnvironment;
    this.#current = new EventFile(this.file, onEnvironment);
  }

  /** `env` with both taps switched on. Ours load first, and the user's own settings still apply. */
  environment(env: NodeJS.ProcessEnv, mode: Mode, { http = false } = {}): NodeJS.ProcessEnv {
    const preload = shippedFile("tap.cjs").replace(/["\\]/g, "\\$&");
    return {
      ...env,
      NODE_OPTIONS: `--require "${preload}" ${env.NODE_OPTIONS ?? ""}`.trimEnd(),
      PYTHONPATH: [shippedFile("python"), env.PYTHONPATH].filter(Boolean).join(delimiter),
      [TAP_FILE]: this.file,
      [TAP_MODE]: mode,
      [TAP_ENVIRONMENT]: this.#onEnvironment && "1",
      [TAP_HTTP]: http ? "1" : undefined,
    };
  }

  /** The events written since the last read. A call's events are there by the time its reply is. */
  read(): TapEvent[] {
    const events = this.#current.read();
    // Read last, since it is written first: no event can then be missing before one that is there.
    return this.#retired ? this.#retired.read().concat(events) : events;
  }

  /** Reports the environments of the processes that were started with this tap, in whatever language. */
  readEnvironments(): void {
    for (const variables of environmentsBelow()) {
      if (variables[TAP_FILE] === this.file) this.#onEnvironment?.(variables);
    }
  }

  /** Throws if a tap could not write an event. A missing event would be read as a rejection. */
  checkNoneLost(): void {
    if (!this.#current.isReadOnly && !this.#retired?.isReadOnly) return;
    throw new InputError(
      `What was seen inside the server could not be written to ${this.#folder.path}, so it can't be judged. ` +
        "The disk may be full: free some space, or set TMPDIR to another folder.",
    );
  }

  /** Reads, and swaps the file for an empty one. Call it at intervals far longer than a tap keeps a file open. */
  drain(): TapEvent[] {
    const events = this.read();
    this.#retired?.close();
    this.#retired = undefined;
    if (this.#current.position > 0 && existsSync(this.file)) {
      unlinkSync(this.file);
      [this.#retired, this.#current] = [this.#current, new EventFile(this.file, this.#onEnvironment)];
    }
    return events;
  }

  close(): void {
    // A server that failed to start has left its environment here.
    this.read();
    this.#retired?.close();
    this.#current.close();
    this.#folder.remove();
  }
}

const buffer = Buffer.allocUnsafe(256 * 1024);

class EventFile {
  position = 0;
  readonly #descriptor: number;
  readonly #decoder = new StringDecoder("utf8");
  readonly #split = lineSplitter((line) => this.#take(line));
  readonly #events: TapEvent[] = [];

  constructor(
    path: string,
    readonly onEnvironment?: OnEnvironment,
  ) {
    this.#descriptor = openSync(path, "a+", 0o600);
  }

  read(): TapEvent[] {
    for (;;) {
      const length = readSync(this.#descriptor, buffer, 0, buffer.length, this.position);
      if (length === 0) return this.#events.splice(0);
      this.position += length;
      this.#split(this.#decoder.write(buffer.subarray(0, length)));
    }
  }

  get isReadOnly(): boolean {
    return (fstatSync(this.#descriptor).mode & 0o200) === 0;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #take(line: string): void {
    // A line is no JSON where the server was killed while it wrote.
    const event = tryParse(line) as TapEvent | EnvironmentEvent | undefined;
    if (event?.type === "environment") this.onEnvironment?.(event.variables);
    else if (typeof event?.type === "string") this.#events.push(event);
  }
}
