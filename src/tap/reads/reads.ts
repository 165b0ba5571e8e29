// The `reads` event: what a call that ran in the sandbox did with the keys of its arguments.
import { realpathSync } from "node:fs";
import { attempt } from "../../common/attempt.js";
import { isWithin, lastKey } from "../../json/pointer.js";
import { MAX_DEPTH } from "../../json/value.js";
import type { RequestId } from "../../mcp/types.js";
import type { CallEvent } from "../events.js";
import { callSites } from "../node/inspector.js";
import { Accessors } from "./accessors.js";
import type { Uses } from "./values.js";

/** All of the user's code that is given a call's arguments. */
export interface ArgumentCode {
  /** The declared input, whose refinements and transforms are code too. */
  input?: unknown;
  /** Each is called with the arguments. */
  handlers?: unknown[];
  /** The `this` of the handlers. */
  self?: unknown;
  /** A low-level server's handler, which is called with the request. */
  dispatcher?: unknown;
  /** fastmcp's `onToolCall`. */
  hook?: unknown;
}

interface WatchedCall {
  id: RequestId;
  tool: string;
  /** None of the user's code but the declared input sees the arguments before the tool's handler does. */
  beginsAtHandler: boolean;
  /** A low-level server's handler, where none of the user's code sees the request before it. */
  dispatcher?: unknown;
  sdkFile?: string;
}

/** Keys that the language and libraries look for on any object. */
const PROBE = /^(then|toJSON|[_$@~].*)$/;

/** Each report of an unused key costs a new reading of the code, and a few are enough. */
const MOST_REPORTS = 20;

/**
 * Watching makes a call a third slower, and more calls with the same keys show nothing new. A call that looks
 * for an absent key doesn't count, since that is a finding only if every call does.
 */
const MOST_WATCHED_ALIKE = 200;

const timesWatched = new Map<string, number>();
const timesUnused = new Map<string, number>();
const usesByTool = new Map<string, Uses>();
let isMuted = false;

/** Runs `step` without counting what it reads: the tap and validators look at every key. */
export function unwatched<Result>(step: () => Result): Result {
  const wasMuted = isMuted;
  isMuted = true;
  try {
    return step();
  } finally {
    isMuted = wasMuted;
  }
}

export class Reads {
  #code: (() => ArgumentCode) | undefined;
  #hasEntered = false;
  /** The same for all calls of this tool that have the same keys. */
  #shape: string | undefined;
  readonly #present = new Set<string>();
  readonly #read = new Set<string>();
  /** To whether the server's own code did the looking. */
  readonly #absent = new Map<string, boolean>();
  readonly #accessors = new Accessors({
    present: (path) => this.#present.add(path),
    read: (path) => isMuted || this.#read.add(path),
    absent: (path) => {
      if (isMuted || PROBE.test(lastKey(path)) || this.#absent.get(path)) return;
      this.#absent.set(
        path,
        attempt(() => isOwnCode(callSites(10)[0]?.getFileName(), this.call.sdkFile)) ?? false,
      );
    },
  });

  constructor(readonly call: WatchedCall) {
    const { dispatcher } = call;
    if (dispatcher) this.#code = () => ({ dispatcher });
  }

  entered(value: unknown, code: (() => ArgumentCode) | undefined): void {
    // A handler may call another, and a dispatcher of the user's own may call McpServer's.
    if (this.#hasEntered || !this.call.beginsAtHandler) return;
    this.#hasEntered = true;
    this.#code = code;
    this.#watch(value);
  }

  validated(input: unknown, output: unknown): void {
    const path = this.#accessors.paths.get(input);
    if (path !== undefined) this.#accessors.watch(output, path);
    else if (!this.call.beginsAtHandler) {
      // The SDK gives a dispatcher its own copy of the request, which it makes by validating it.
      const request = output as { method?: unknown; params?: { name?: unknown; arguments?: unknown } };
      const isThisCall = request?.method === "tools/call" && request.params?.name === this.call.tool;
      if (isThisCall) this.#watch(request.params?.arguments);
    }
  }

  #watch(whole: unknown): void {
    this.#shape ??= this.#keyOf(keysIn(whole));
    if ((timesWatched.get(this.#shape) ?? 0) < MOST_WATCHED_ALIKE) this.#accessors.watch(whole, "");
  }

  /** Ends the watch. Undefined where the arguments were never seen. */
  finish(): CallEvent | undefined {
    this.#accessors.restore();
    if (this.#accessors.paths.size === 0) return undefined;
    const uses = attempt(() => this.#uses());
    const unused = uses ? this.#unused(uses) : [];
    const absent = [...this.#absent].flatMap(([path, isOwn]) => (isOwn || uses?.named.has(path) ? path : []));
    for (const path of unused) countIn(timesUnused, this.#keyOf(path));
    if (this.#shape && absent.length === 0) countIn(timesWatched, this.#shape);
    return { type: "reads", id: this.call.id, read: [...this.#read], absent, unused };
  }

  /** The server may have swapped a function since the last call, so no key is called unused on an old reading. */
  #uses(): Uses | undefined {
    if (!this.#code) return undefined;
    const earlier = usesByTool.get(this.call.tool);
    if (earlier && this.#unused(earlier).length === 0) return earlier;
    const uses = earlier ?? { whole: new Set(), tested: new Set(), named: new Set() };
    const { addUses } = require(
      `${__dirname}/argument-uses.cjs`,
    ) as typeof import("./argument-uses.preload.js");
    addUses(uses, this.call.tool, this.#code());
    // A read that the source doesn't explain was made by code that the analysis did not see.
    for (const path of this.#read) if (!uses.named.has(path)) uses.tested.add(path);
    usesByTool.set(this.call.tool, uses);
    return uses;
  }

  #unused({ whole, tested }: Uses): string[] {
    const [wholes, all] = [[...whole], [...whole, ...tested]];
    return [...this.#present].filter(
      (path) =>
        (timesUnused.get(this.#keyOf(path)) ?? 0) < MOST_REPORTS &&
        !wholes.some((used) => isWithin(path, used)) &&
        !all.some((used) => isWithin(used, path)),
    );
  }

  #keyOf(path: string): string {
    return `${this.call.tool}\n${path}`;
  }
}

function countIn(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Equal for two values that have the same keys at every level. A validator may have made a part of it circular, or bytes. */
function keysIn(value: unknown, seen = new Set<object>(), levelsLeft = MAX_DEPTH): string {
  if (typeof value !== "object" || value === null || levelsLeft === 0) return "";
  if (seen.has(value) || ArrayBuffer.isView(value)) return "";
  seen.add(value);
  return Object.entries(value)
    .map(([key, member]) => `${key}(${keysIn(member, seen, levelsLeft - 1)})`)
    .join();
}

const packageOf = (file: string) => /.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(file)?.[1];

/** In a bundle, which has the SDK in it, the server's code can't be told from a library's. */
function isOwnCode(file: string | null | undefined, sdkFile: string | undefined): boolean {
  if (!file || file === sdkFile || file.startsWith("node:")) return false;
  return packageOf(file) === undefined || packageOf(file) === packageOf(realpathSync(process.argv[1] ?? ""));
}
