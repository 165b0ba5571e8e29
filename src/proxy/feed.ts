// The proxy's half of recording. It only gathers bytes: all analysis runs in a worker thread, where a
// fault or an endless pattern can't delay a call.
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { messageOf } from "../common/errors.js";
import { shippedFile } from "../files/shipped.js";
import type { Reply } from "../mcp/types.js";
import type { TapEvent } from "../tap/events.js";
import type { Tap } from "../tap/reader.js";

type Side = "host" | "server";

export interface TrafficBatch {
  /** What each side wrote. A request is in the same batch as its reply and its events, or an earlier one. */
  host: Uint8Array;
  server: Uint8Array;
  events: TapEvent[];
  /** In the last batch alone: the outcome of each call that got no reply. */
  unanswered?: Reply;
}

export interface WorkerSetup {
  path: string;
  /** The program's name alone: its arguments may contain secrets. */
  program: string;
}

const BATCH_MS = 500;
const BATCH_BYTES = 1024 * 1024;
const MAX_BACKLOG_BYTES = 256 * 1024 * 1024;
/** Hosts give a server about two seconds to end. */
const LAST_BATCH_MS = 1500;

export class Feed {
  readonly #worker: Worker;
  readonly #ended: Promise<unknown>;
  readonly #timer = setInterval(() => this.#send({ rotate: true }), BATCH_MS);
  #chunks: Record<Side, Buffer[]> = { host: [], server: [] };
  #bytes = 0;
  #backlog = 0;
  #hasStopped = false;

  constructor(
    setup: WorkerSetup,
    private readonly tap: Tap | undefined,
    private readonly warn: (problem: string) => void,
  ) {
    this.#worker = new Worker(shippedFile("recorder.js"), { workerData: setup })
      .on("message", (answer: number | string) => {
        if (typeof answer === "string") warn(answer);
        else this.#backlog -= answer;
      })
      .on("error", (error) => this.#stop(messageOf(error)));
    this.#ended = new Promise((resolve) => this.#worker.on("exit", resolve));
  }

  add(side: Side, chunk: Buffer): void {
    this.#chunks[side].push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes > BATCH_BYTES) this.#send({});
  }

  async close(unanswered: Reply): Promise<void> {
    clearInterval(this.#timer);
    this.#send({ unanswered });
    const isLate = await Promise.race([this.#ended.then(() => false), sleep(LAST_BATCH_MS, true)]);
    if (isLate) this.#stop("the last calls took too long to analyse");
  }

  #send({ rotate, unanswered }: { rotate?: boolean; unanswered?: Reply }): void {
    const { host, server } = this.#chunks;
    const bytes = this.#bytes;
    this.#chunks = { host: [], server: [] };
    this.#bytes = 0;
    try {
      // The tap's file is emptied even after recording has stopped.
      const events = (rotate ? this.tap?.drain() : this.tap?.read()) ?? [];
      if (this.#hasStopped || (bytes === 0 && events.length === 0 && !unanswered)) return;
      this.tap?.checkNoneLost();
      this.#backlog += bytes;
      if (this.#backlog > MAX_BACKLOG_BYTES) throw new Error("the traffic is faster than its analysis");
      const batch: TrafficBatch = {
        host: Buffer.concat(host),
        server: Buffer.concat(server),
        events,
        unanswered,
      };
      this.#worker.postMessage(batch);
    } catch (error) {
      this.#stop(messageOf(error));
    }
  }

  #stop(cause: string): void {
    if (this.#hasStopped) return;
    this.#hasStopped = true;
    this.warn(`Recording has stopped: ${cause.replace(/\.$/, "")}.`);
    void this.#worker.terminate();
  }
}
