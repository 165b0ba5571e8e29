import { statSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { printable } from "../common/printable.js";
import { settlesWithin } from "../common/wait.js";
import { Client, type Listing, StartError } from "../mcp/client.js";
import type { Dial } from "../mcp/http-sockets.js";
import { Program } from "../mcp/process.js";
import type { ListedTool, ServerSpec } from "../mcp/server-spec.js";
import { connectStdio, type Noise } from "../mcp/stdio.js";
import type { Connection, Launch, Reply, RequestId } from "../mcp/types.js";
import type { Effect, Mode, Stack } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import {
  CANARY_PREFIX,
  type CallEvent,
  DRY_ID_PREFIX,
  type NotIntercepted,
  type ProofEvent,
} from "../tap/events.js";
import type { Tap } from "../tap/reader.js";
import { shortened } from "./long-replies.js";

/** A crash or a new tool can come just after a reply. This long is waited for one, unless the server is idle. */
const SETTLE_MS = 150;
/** As parts of the timeout: the silence before the server is asked for a listing, the time it has, and the silence after. */
const WAITING = { before: 0.05, listing: 0.3, after: 0.1 };

type Ending = Extract<Reply, { type: "closed" }>;

export interface SessionOptions {
  spec: ServerSpec;
  /** Absent for a server that runs elsewhere. */
  launch?: Launch;
  tap?: Tap;
  /** The way to a server that listens inside the sandbox. */
  dial?: Dial;
  mode: Mode;
  protocol?: string;
  timeoutMs: number;
  startTimeoutMs: number;
}

export type WhyNotIntercepted = NotIntercepted | "no-tap" | "canary-failed";

/** One connection to a server, and the process behind it where we started one. */
export class Session {
  client!: Client;
  listing!: Listing;
  /** The tap's answers to this session's first listing, one a page. Empty where no tap answered. */
  proofs: ProofEvent[] = [];
  readonly stacks = new Map<string, Stack>();
  readonly noise = new Set<Noise>();
  readonly #options: SessionOptions;
  readonly #events = new Map<RequestId, (CallEvent | ProofEvent)[]>();
  readonly #strayActions: Effect[] = [];
  #actionCount = 0;
  /** A handler keeps the server from answering at all. */
  #isBlocked = false;
  #program: Program | undefined;
  #connection: Connection | undefined;
  #notIntercepted = new Map<string, WhyNotIntercepted | undefined>();
  #canary: Promise<void> | undefined;

  private constructor(options: SessionOptions) {
    this.#options = options;
  }

  /** Starts the server and lists its tools. A command is spawned before the first `await`. */
  static async open(options: SessionOptions): Promise<Session> {
    const session = new Session(options);
    try {
      await session.#start();
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  get isConfined(): boolean {
    return this.#options.mode === "sandbox";
  }

  get exceededLimit(): string | undefined {
    return this.#options.launch?.exceededLimit?.();
  }

  get hasProcess(): boolean {
    return this.#program !== undefined;
  }

  /** Node's observer knows which call makes a request. Without it, only the order of events tells. */
  get hasNodeObserver(): boolean {
    return this.proofs.some(({ versions }) => "node" in versions);
  }

  /** How the process ended, if it has. */
  async ending(): Promise<Ending | undefined> {
    return this.#program?.hasEnded ? { type: "closed", detail: await this.#program.exitReport() } : undefined;
  }

  /**
   * Lists the tools again, which also shows whether the server has outlived its calls. A timer that was due
   * has fired before the listing is answered, however busy the machine is.
   */
  async settle({ patient = false } = {}): Promise<{ tools?: ListedTool[]; ending?: Ending }> {
    if (this.#isBlocked) return {};
    try {
      const { tools, requestIds } = await this.client.listTools();
      if (!patient || !this.hasProcess) return { tools };
      this.readTap();
      const proofs = this.takeEvents<ProofEvent>(requestIds.at(-1) as RequestId);
      if (proofs.length > 0 && proofs.every(({ idle }) => idle)) return { tools };
      await pause(SETTLE_MS);
      return await this.settle();
    } catch (error) {
      if (!(error instanceof StartError)) throw error;
      return { ending: await this.ending() };
    }
  }

  /** Undefined where the tap says that it intercepts the tool. `proveInterception` tests that claim. */
  whyNotIntercepted(tool: string): WhyNotIntercepted | undefined {
    if (this.#notIntercepted.has(tool)) return this.#notIntercepted.get(tool);
    return this.proofs.length > 0 ? "unknown-tool" : "no-tap";
  }

  /** Sends the canary, once, and only where the tap claims to intercept something. */
  proveInterception(): Promise<void> {
    this.#canary ??= this.#sendCanary();
    return this.#canary;
  }

  /** In the sandbox the tap runs a handler unless the call's id says not to. */
  call(tool: ListedTool, { id, text }: Partial<Sample>, intercepted: boolean) {
    const isMarked = intercepted && this.isConfined;
    // A sample's id is for the server's own records, and the sandbox keeps none.
    const sampleId = this.isConfined ? undefined : id;
    const call = this.client.callTool(tool, text, sampleId, isMarked ? DRY_ID_PREFIX : undefined);
    return intercepted ? call : { id: call.id, reply: call.reply.then(shortened) };
  }

  /** The replies, with an early timeout for calls that only wait, provided that all of them may be given up. */
  async repliesUnlessWaiting(
    calls: { id: RequestId; reply: Promise<Reply> }[],
    { mayGiveUp, isEndless }: { mayGiveUp(id: RequestId): boolean; isEndless(): boolean },
  ): Promise<Reply[]> {
    const replies = new Map<RequestId, Reply>();
    const all = Promise.all(calls.map(async ({ id, reply }) => replies.set(id, await reply)));
    const isSilent = async (share: number) => {
      const before = replies.size + this.#actionCount;
      if (await settlesWithin(all, share * this.#options.timeoutMs)) return false;
      this.readTap();
      return replies.size + this.#actionCount === before;
    };
    while (replies.size < calls.length) {
      if (!(await isSilent(WAITING.before)) || !calls.every(({ id }) => replies.has(id) || mayGiveUp(id)))
        continue;
      const share = isEndless() ? WAITING.before : WAITING.listing;
      const isAnswered = await settlesWithin(this.settle(), share * this.#options.timeoutMs);
      if (!(await isSilent(WAITING.after))) continue;
      this.#isBlocked = !isAnswered;
      break;
    }
    return calls.map(({ id }) => replies.get(id) ?? { type: "timeout" });
  }

  /** Fetches what the tap has written, for `takeEvents`. */
  readTap(): void {
    for (const event of this.#options.tap?.read() ?? []) {
      if (event.type === "effect" && event.id !== undefined) this.#actionCount++;
      if (event.id !== undefined)
        this.#events.get(event.id)?.push(event) ?? this.#events.set(event.id, [event]);
      else if (event.type === "effect") this.#strayActions.push(event.effect);
    }
  }

  /** The actions that the observer saw outside any call. */
  takeStrayActions(): Effect[] {
    return this.#strayActions.splice(0);
  }

  /** A call's events so far. */
  eventsOf(id: RequestId): CallEvent[] {
    return (this.#events.get(id) ?? []) as CallEvent[];
  }

  takeEvents<Event extends CallEvent | ProofEvent = CallEvent>(id: RequestId): Event[] {
    const events = this.#events.get(id) ?? [];
    this.#events.delete(id);
    return events as Event[];
  }

  async close(): Promise<void> {
    await this.#connection?.close();
    await this.#program?.stop({ patient: this.#options.mode === "live" });
  }

  async #start(): Promise<void> {
    const { spec, tap, protocol, timeoutMs, startTimeoutMs } = this.#options;
    // What an earlier process left unread belongs to no request of this one.
    tap?.read();
    let patience = startTimeoutMs;
    this.#connection = spec.url
      ? await this.#connectHttp(spec.url)
      : connectStdio(
          this.#spawn(),
          () => patience,
          (noise) => this.noise.add(noise),
        );
    this.client = new Client(this.#connection);
    await this.client.open(protocol);
    this.listing = await this.client.listTools().catch((error) => this.#blameField(error));
    patience = timeoutMs;

    this.readTap();
    this.proofs = this.listing.requestIds.flatMap((id) =>
      this.takeEvents<ProofEvent>(id).filter(({ type }) => type === "proof"),
    );
    for (const { name, notIntercepted, stack } of this.proofs.flatMap((proof) => proof.tools)) {
      this.stacks.set(name, stack);
      // Behind a proxy several servers may answer one listing, and all must intercept the tool.
      this.#notIntercepted.set(name, this.#notIntercepted.get(name) ?? notIntercepted ?? undefined);
    }
  }

  /** A schema library says which type it can't list, and only the tap can tell whose type that is. */
  #blameField(error: unknown): never {
    const blamed = this.#options.tap?.read().find((event) => event.type === "unlistable");
    if (!blamed || !(error instanceof StartError)) throw error;
    throw new StartError(
      `${error.message}\nThe field ${printable(blamed.path)} of the tool ${JSON.stringify(blamed.tool)} has no JSON Schema form. ` +
        "Declare the JSON value that a model sends, such as z.iso.datetime() for a date, and convert it in the handler.",
    );
  }

  #spawn(): Program {
    const launch = this.#options.launch as Launch;
    if (!statSync(launch.cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new StartError(`The server's folder ${launch.cwd} does not exist.`);
    }
    this.#program = new Program(launch);
    return this.#program;
  }

  async #connectHttp(url: string): Promise<Connection> {
    const { spec, launch, dial, mode, timeoutMs, startTimeoutMs } = this.#options;
    const { connectHttp, waitForUrl } = await import("../mcp/http.js");
    const connection = connectHttp(url, {
      headers: spec.headers ?? {},
      timeoutMs,
      dial,
      // A proxy would send the calls to some other process than the one that was started.
      noProxy: launch !== undefined,
      polite: mode === "live" || !launch,
    });
    if (launch === undefined) return connection;
    if (!dial && (await waitForUrl(url, { timeoutMs: 0, hasEnded: () => false }))) {
      throw new StartError(
        `Something listens at ${url} already, so the calls would not reach the command. Stop it first.`,
      );
    }
    const program = this.#spawn();
    program.stdout.resume();
    if (await waitForUrl(url, { timeoutMs: startTimeoutMs, hasEnded: () => program.hasEnded, dial }))
      return connection;
    const how = program.hasEnded ? await program.exitReport() : `did not listen at ${url} in time.`;
    throw new StartError(`The server ${how}`);
  }

  async #sendCanary(): Promise<void> {
    const claimed = [...this.#notIntercepted].flatMap(([name, why]) => (why === undefined ? [name] : []));
    if (claimed.length === 0) return;
    const canary: ListedTool = { name: CANARY_PREFIX + Math.random().toString(36).slice(2), inputSchema: {} };
    const { id, reply } = this.call(canary, { text: "{}" }, true);
    await reply;
    this.readTap();
    if (this.takeEvents(id).some((event) => event.type === "canary" && event.intercepted)) return;
    for (const name of claimed) this.#notIntercepted.set(name, "canary-failed");
  }
}
