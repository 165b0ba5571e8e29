// A call that sleeps, or backs off before a retry, would cost that time once for every sample.
// Whenever the whole server is idle, each unanswered call's clock jumps to its next timer.
import { AsyncResource } from "node:async_hooks";
import timers from "node:timers";
import timersPromises from "node:timers/promises";
import type { RequestId } from "../../mcp/types.js";
import { channel } from "./channel.js";
import { type Method, wrap } from "./wrap.js";

const TICK_MS = 5;
/** A long timer is often a deadline, so what it guards gets a fair share of real time first. */
const SPEED_UP = 100;
const LONGEST_WAIT_MS = 150;
/** A call that sleeps more often is waiting for the real clock. */
const MAX_JUMPS = 100;

interface Clock {
  /** How far it is ahead of the real one. */
  aheadMs: number;
  idleMs: number;
  jumps: number;
  pending: { timer: NodeJS.Timeout; due: number; fire(): void }[];
}

const { setTimeout: realTimeout, clearTimeout: realClear } = timers;
const clocks = new Map<RequestId, Clock>();
let isTicking = false;

export function shortenTimers(): void {
  for (const owner of [globalThis, timers]) {
    wrap(owner, "setTimeout", (original, self, args) => {
      const timer = original.apply(self, args) as NodeJS.Timeout;
      const [callback, delay, ...rest] = args;
      follow(timer, Number(delay), () => (callback as Method).apply(timer, rest));
      return timer;
    });
  }
  wrap(timersPromises, "setTimeout", (original, self, [delay, value, options = {}]) => {
    const { signal, ref } = options as { signal?: AbortSignal; ref?: boolean };
    if (channel.currentId() === undefined || ref === false) return original.call(self, delay, value, options);
    const jumped = new Promise((resolve) => setTimeout(resolve, Number(delay), value));
    return signal ? Promise.race([jumped, original.call(self, delay, value, options)]) : jumped;
  });
}

function follow(timer: NodeJS.Timeout, delay: number, callback: () => void): void {
  const id = channel.currentId();
  if (id === undefined || !(delay > TICK_MS)) return;
  const clock = clocks.get(id) ?? { aheadMs: 0, idleMs: 0, jumps: 0, pending: [] };
  clocks.set(id, clock);
  clock.pending.push({
    timer,
    due: performance.now() + clock.aheadMs + delay,
    fire: AsyncResource.bind(callback),
  });
  if (!isTicking) tick();
}

function tick(): void {
  isTicking = clocks.size > 0;
  if (!isTicking) return;
  const before = performance.eventLoopUtilization();
  realTimeout(() => {
    const { idle, utilization } = performance.eventLoopUtilization(before);
    const isIdle =
      utilization < 0.5 && !process.getActiveResourcesInfo().some((name) => name.includes("Req"));
    tick();
    for (const [id, clock] of clocks) {
      if (!channel.isRunning(id)) clocks.delete(id);
      else if (isIdle) advance(clock, idle);
    }
  }, TICK_MS).unref();
}

function advance(clock: Clock, idleMs: number): void {
  // Nothing waits for a timer that doesn't keep the process alive.
  clock.pending = clock.pending.filter(({ timer }) => timer.hasRef() && !Reflect.get(timer, "_destroyed"));
  const [next] = clock.pending.sort((a, b) => a.due - b.due);
  if (next === undefined || clock.jumps === MAX_JUMPS) return;
  const left = next.due - clock.aheadMs - performance.now();
  clock.idleMs += idleMs;
  if (clock.idleMs < Math.min(left / SPEED_UP, LONGEST_WAIT_MS)) return;
  clock.aheadMs += Math.max(left, 0);
  clock.idleMs = 0;
  clock.jumps++;
  realClear(next.timer);
  next.fire();
}
