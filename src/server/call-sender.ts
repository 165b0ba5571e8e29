import { setTimeout as pause } from "node:timers/promises";
import { StartError } from "../mcp/client.js";
import type { ListedTool } from "../mcp/server-spec.js";
import type { Reply } from "../mcp/types.js";
import type { CallEvent } from "../tap/events.js";
import type { Session } from "./session.js";

/** Calls in flight, twice over: the server works on one batch while we read the other. */
const BATCH_SIZE = 250;
/** A crash can come just after the reply. A search for one waits so long. */
const LATE_CRASH_MS = 100;

/** Each failure costs a restart, and a hang a timeout too. Past these, the rest is not sent. */
const FAILURE_LIMITS = { closed: { tool: 10, server: 50 }, timeout: { tool: 3, server: 9 } };

export interface Call {
  tool: ListedTool;
  text?: string;
  sample: string;
}

export type Unsent = "not-held" | "too-many-failures" | "no-restart";

/** What the sender needs of the server, and where it reports. A call may be reported again; the last word holds. */
export interface Line<C extends Call> {
  /** The running session, or a new one. */
  session(): Promise<Session>;
  /** Ends the running session. */
  reset(): Promise<void>;
  maySend(session: Session, call: C): boolean;
  onReply(call: C, reply: Reply, events: CallEvent[]): void;
  onUnsent(call: C, why: Unsent): void;
  /** The server ended, and no one sample ends it again. */
  onUnexplainedCrash(detail: string): void;
  onStartFailure(message: string): void;
  /** Lists the tools again, which also shows that the server outlived the calls. */
  relist(session: Session): Promise<boolean>;
}

type Failure = Extract<Reply, { type: "closed" | "timeout" }>;
const isFailure = (reply: Reply): reply is Failure => reply.type === "closed" || reply.type === "timeout";

interface Failed<C> {
  call: C;
  reply: Failure;
  events: CallEvent[];
}

/** Sends calls as fast as is safe, and pins each crash or hang on the call that causes it. */
export class Sender<C extends Call> {
  readonly #line: Line<C>;
  readonly #reported = new Set<C>();
  /** Failures so far, by kind and tool, and by kind alone. */
  readonly #failures = new Map<string, number>();
  /** Whether the server ends with no call at all. Tried before the first call is blamed. */
  #endsUnprompted: boolean | undefined;

  constructor(line: Line<C>) {
    this.#line = line;
  }

  /** For calls that may be repeated, since their handlers are held or confined. */
  sendPipelined(calls: C[]): Promise<void> {
    return this.#unlessUnstartable(calls, async () => {
      for (let rest = calls; rest.length > 0 && !this.#isSpent(); ) {
        const session = await this.#line.session();
        const { failure: early, unanswered, sent } = await this.#pipeline(session, rest);
        const failure = early ?? ((await this.#line.relist(session)) ? undefined : await session.ending());
        if (failure === undefined) return;
        await this.#line.reset();
        const answered = rest.slice(0, sent).filter((call) => this.#reported.has(call));
        const late = failure.type === "closed" ? await this.#bisect(answered) : 0;
        if (late + (await this.#sendSingly(unanswered)) === 0) this.#unexplained(failure);
        rest = rest.slice(sent);
      }
      for (const call of calls) this.#unsent(call, "too-many-failures");
      if (!this.#isSpent()) await this.#line.relist(await this.#line.session());
    });
  }

  /** For real handlers: one call at a time, and none twice. */
  sendOnce(calls: C[]): Promise<void> {
    return this.#unlessUnstartable(calls, async () => {
      let running: Session | undefined;
      const noteEnding = async () => {
        const ending = await running?.ending();
        if (ending === undefined) return;
        this.#unexplained(ending);
        running = undefined;
        await this.#line.reset();
      };
      for (const call of calls) {
        await noteEnding();
        const failure = await this.#sendAlone(call);
        if (failure) {
          running = undefined;
          await this.#blame(failure);
        } else if (!this.#isSpent(call)) running = await this.#line.session();
      }
      if (running?.hasProcess) await pause(LATE_CRASH_MS);
      await noteEnding();
    });
  }

  /** Sends until all is answered or something fails. `sent` says how far it got. */
  async #pipeline(session: Session, calls: C[]) {
    const unanswered: C[] = [];
    let failure: Failure | undefined;
    let sent = 0;
    const sendBatch = () => {
      const batch = failure ? [] : calls.slice(sent, sent + BATCH_SIZE);
      sent += batch.length;
      return batch.filter((call) => this.#admits(session, call)).map((call) => send(session, call));
    };
    for (let batch = sendBatch(); batch.length > 0 || (!failure && sent < calls.length); ) {
      const following = sendBatch();
      const replies = await Promise.all(batch.map((each) => each.reply));
      session.readTap();
      for (const [index, { call, id }] of batch.entries()) {
        const reply = replies[index] as Reply;
        const events = session.takeEvents(id);
        if (isFailure(reply)) {
          failure ??= reply;
          unanswered.push(call);
        } else if (!this.#reported.has(call)) this.#report(call, reply, events);
      }
      batch = following;
    }
    return { failure, unanswered, sent };
  }

  /** Sends one call after another, so that a failure shows which was under way. Counts those it blames. */
  async #sendSingly(calls: C[]): Promise<number> {
    let blamed = 0;
    /** What the running process has had. */
    let earlier: C[] = [];
    for (const call of calls) {
      const failed = await this.#sendAlone(call);
      if (failed === undefined) {
        earlier.push(call);
        continue;
      }
      if (failed.reply.type === "timeout") blamed += await this.#blame(failed);
      else {
        const found = (await this.#bisect([call])) + (await this.#bisect(earlier));
        if (found === 0) this.#unexplained(failed.reply);
        blamed += found;
      }
      earlier = [];
    }
    return blamed + (await this.#bisect(earlier));
  }

  /** Halves `calls` down to those that end a new process all by themselves, and counts them. */
  async #bisect(calls: C[]): Promise<number> {
    const suspects = calls.filter((call) => !this.#isSpent(call));
    const [first] = suspects;
    if (first === undefined) return 0;
    if (suspects.length === 1) {
      await this.#line.reset();
      const failed = await this.#sendAlone(first, { linger: true });
      return failed && !(await this.#endsByItself()) ? this.#blame(failed) : 0;
    }
    const session = await this.#line.session();
    const { failure } = await this.#pipeline(session, suspects);
    if (!(failure ?? (await endingWithin(session, LATE_CRASH_MS)))) return 0;
    await this.#line.reset();
    const half = suspects.length >> 1;
    return (await this.#bisect(suspects.slice(0, half))) + (await this.#bisect(suspects.slice(half)));
  }

  /** As when a database can't be reached. No call can be blamed then, so the sending stops. */
  async #endsByItself(): Promise<boolean> {
    if (this.#endsUnprompted === undefined) {
      await this.#line.reset();
      const ending = await endingWithin(await this.#line.session(), 3 * LATE_CRASH_MS);
      this.#endsUnprompted = ending !== undefined;
    }
    return this.#endsUnprompted;
  }

  /** Reports an answer, and returns a failure. */
  async #sendAlone(call: C, { linger = false } = {}): Promise<Failed<C> | undefined> {
    if (this.#isSpent(call)) return this.#unsent(call, "too-many-failures");
    const session = await this.#line.session();
    if (!this.#admits(session, call)) return undefined;
    const { id, reply: pending } = send(session, call);
    let reply = await pending;
    if (linger && !isFailure(reply)) reply = (await endingWithin(session, LATE_CRASH_MS)) ?? reply;
    session.readTap();
    const events = session.takeEvents(id);
    if (isFailure(reply)) return { call, reply, events };
    if (!this.#reported.has(call)) this.#report(call, reply, events);
    return undefined;
  }

  async #blame({ call, reply, events }: Failed<C>): Promise<1> {
    this.#report(call, reply, events);
    this.#count(reply.type);
    this.#count(`${reply.type} ${call.tool.name}`);
    await this.#line.reset();
    return 1;
  }

  /** A silence that doesn't come again was the load's doing, and every call has had its answer since. */
  #unexplained(failure: Failure): void {
    if (failure.type === "timeout") return;
    this.#count(failure.type);
    this.#line.onUnexplainedCrash(failure.detail);
  }

  #admits(session: Session, call: C): boolean {
    if (this.#isSpent(call)) this.#unsent(call, "too-many-failures");
    else if (!this.#line.maySend(session, call)) this.#unsent(call, "not-held");
    else return true;
    return false;
  }

  #isSpent(call?: C): boolean {
    if (this.#endsUnprompted) return true;
    if (this.#failures.size === 0) return false;
    return Object.entries(FAILURE_LIMITS).some(
      ([kind, limit]) =>
        (this.#failures.get(kind) ?? 0) >= limit.server ||
        (this.#failures.get(`${kind} ${call?.tool.name}`) ?? 0) >= limit.tool,
    );
  }

  #count(key: string): void {
    this.#failures.set(key, (this.#failures.get(key) ?? 0) + 1);
  }

  #report(call: C, reply: Reply, events: CallEvent[]): void {
    this.#reported.add(call);
    this.#line.onReply(call, reply, events);
  }

  #unsent(call: C, why: Unsent): undefined {
    if (!this.#reported.has(call)) this.#line.onUnsent(call, why);
    this.#reported.add(call);
    return undefined;
  }

  /** What was seen so far is kept when the server won't start again. */
  async #unlessUnstartable(calls: C[], send: () => Promise<void>): Promise<void> {
    try {
      await send();
    } catch (error) {
      if (!(error instanceof StartError)) throw error;
      this.#line.onStartFailure(error.message);
      for (const call of calls) this.#unsent(call, "no-restart");
    }
  }
}

function send<C extends Call>({ client }: Session, call: C) {
  const { id, reply } = client.callTool(call.tool, call.text, call.sample);
  return { call, id, reply };
}

async function endingWithin(session: Session, milliseconds: number): Promise<Failure | undefined> {
  await pause(milliseconds);
  return session.ending();
}
