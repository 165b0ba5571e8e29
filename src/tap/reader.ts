import { closeSync, openSync, readSync } from "node:fs";
import { delimiter, join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { scratchFolder } from "../files/cleanup.js";
import { shippedFile } from "../files/shipped.js";
import { lineSplitter } from "../mcp/lines.js";
import { TAP_FILE, TAP_HTTP, TAP_MODE, type TapEvent, type TapMode } from "./events.js";

/** argproof's end of a tap: the private file, and the environment that makes a server write to it. */
export class Tap {
  readonly #folder = scratchFolder();
  readonly file = join(this.#folder.path, "events.jsonl");
  readonly #descriptor = openSync(this.file, "a+", 0o600);
  readonly #buffer = Buffer.allocUnsafe(256 * 1024);
  readonly #decoder = new StringDecoder("utf8");
  readonly #split = lineSplitter((line) => this.#take(line));
  #position = 0;
  #events: TapEvent[] = [];

  /** `env` with both taps switched on. Ours load first, and the user's own settings still apply. */
  environment(env: NodeJS.ProcessEnv, mode: TapMode, { http = false } = {}): NodeJS.ProcessEnv {
    const preload = shippedFile("tap.cjs").replace(/["\\]/g, "\\$&");
    return {
      ...env,
      NODE_OPTIONS: `--require "${preload}" ${env.NODE_OPTIONS ?? ""}`.trimEnd(),
      PYTHONPATH: [shippedFile("python"), env.PYTHONPATH].filter(Boolean).join(delimiter),
      [TAP_FILE]: this.file,
      [TAP_MODE]: mode,
      [TAP_HTTP]: http ? "1" : undefined,
    };
  }

  /** The events written since the last read. A call's events are there by the time its reply is. */
  read(): TapEvent[] {
    for (;;) {
      const length = readSync(this.#descriptor, this.#buffer, 0, this.#buffer.length, this.#position);
      if (length === 0) break;
      this.#position += length;
      this.#split(this.#decoder.write(this.#buffer.subarray(0, length)));
    }
    const events = this.#events;
    this.#events = [];
    return events;
  }

  close(): void {
    closeSync(this.#descriptor);
    this.#folder.remove();
  }

  #take(line: string): void {
    try {
      const event = JSON.parse(line);
      if (typeof event?.type === "string") this.#events.push(event);
    } catch {
      // The server was killed in mid-write.
    }
  }
}
