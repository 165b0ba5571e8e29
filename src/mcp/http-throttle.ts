import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const POLITE_REQUESTS_PER_SECOND = 5;
const LONGEST_PAUSE_SECONDS = 60;
const MAX_TRIES = 4;

/** The server's rate limit ended the sending. */
export class RateLimitError extends Error {}

/** Decides when the next request may go. */
export class Throttle {
  #queue: Promise<unknown> = Promise.resolve();
  #notBefore = 0;
  #stopped: RateLimitError | undefined;

  constructor(private readonly polite: boolean) {}

  /** When polite, `work` starts only once all earlier work has ended. */
  enqueue<T>(work: () => Promise<T>): Promise<T> {
    if (!this.polite) return work();
    const done = this.#queue.then(work, work);
    this.#queue = done;
    return done;
  }

  /** Waits out any pause, then sends. Only a 429 is retried, because it means that nothing ran. */
  async send(sendOnce: () => Promise<IncomingMessage>): Promise<IncomingMessage> {
    for (let tries = 1; ; tries++) {
      while (!this.#stopped && performance.now() < this.#notBefore) {
        await sleep(Math.max(0, this.#notBefore - performance.now()));
      }
      if (this.#stopped) throw this.#stopped;
      if (this.polite) this.#pause(1 / POLITE_REQUESTS_PER_SECOND);
      const response = await sendOnce();
      const asked = retryAfterSeconds(response);
      if (response.statusCode === 503 && asked !== undefined) this.#pause(asked);
      if (response.statusCode !== 429) return response;
      response.resume();
      if (tries === MAX_TRIES) this.#stop(`answered HTTP 429 to ${MAX_TRIES} tries in a row`);
      else this.#pause(asked ?? 2 ** (tries - 1));
    }
  }

  #pause(seconds: number): void {
    if (seconds <= LONGEST_PAUSE_SECONDS) {
      this.#notBefore = Math.max(this.#notBefore, performance.now() + seconds * 1000);
    } else {
      this.#stop(
        `asked for a pause of ${Math.ceil(seconds)} s, over the limit of ${LONGEST_PAUSE_SECONDS} s`,
      );
    }
  }

  #stop(reason: string): void {
    this.#stopped = new RateLimitError(`The server ${reason}, so nothing more was sent. Try again later.`);
  }
}

/** `Retry-After` is a count of seconds or a date. */
function retryAfterSeconds({ headers }: IncomingMessage): number | undefined {
  const value = headers["retry-after"] ?? "";
  const seconds = /^\d+(\.\d+)?$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : seconds;
}
