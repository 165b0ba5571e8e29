import { StartError } from "../mcp/client.js";
import type { Reply } from "../mcp/types.js";
import type { ListedTool } from "../run/server.js";
import type { CallEvent } from "../tap/events.js";
import type { Session } from "./session.js";

/** Calls in flight, twice over: the server works on one batch while we read the other. */
const BATCH_SIZE = 250;
/** A crash can come just after the reply. So many earlier calls are tried for it, each with this pause. */
const LATE_CRASH_SUSPECTS = 40;
const LATE_CRASH_PAUSE_MS = 50;

/** Each failure costs a restart, and a hang a timeout too. Past these, the rest is not sent. */
export const FAILURE_LIMITS = { closed: { tool: 10, server: 50 }, timeout: { tool: 3, server: 9 } };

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

/** Sends calls as fast as is safe, and pins each crash or hang on the call that causes it. */
export class Sender<C extends Call> {
  readonly #line: Line<C>;
  readonly #reported = new Set<C>();
  readonly #culprits = new Set<C>();
  /** Failures so far, by kind and tool, and by kind alone. */
  readonly #failures = new Map<string, number>();

  constructor(line: Line<C>) {
    this.#line = line;
  }

  /** For calls that may be repeated, since their handlers are held or confined. */
  sendPipelined(calls: C[]): Promise<void> {
    return this.#unlessUnstartable(calls, async () => {
      for (let next = 0; next < calls.length; ) {
        const { suspects, end } = await this.#pipeline(calls, next);
        if (suspects.length > 0) {
          await this.#line.reset();
          await this.#isolate(suspects);
        }
        next = end;
      }
    });
  }

  /** For real handlers: one call at a time, and none twice. */
  sendOnce(calls: C[]): Promise<void> {
    return this.#unlessUnstartable(calls, async () => {
      for (const call of calls) {
        const ending = this.#isSpent(call) ? undefined : await (await this.#line.session()).ending();
        if (ending) {
          this.#line.onUnexplainedCrash(ending.detail);
          await this.#line.reset();
        }
        const sent = await this.#sendAlone(call);
        if (sent) await this.#settle(call, sent);
      }
    });
  }

  /** Sends from `start` until all is answered or something fails. The suspects are the calls around a failure. */
  async #pipeline(calls: C[], start: number): Promise<{ suspects: C[]; end: number }> {
    if (this.#isSpent()) {
      for (const call of calls.slice(start)) this.#unsent(call, "too-many-failures");
      return { suspects: [], end: calls.length };
    }
    const session = await this.#line.session();
    let end = start;
    const sendBatch = () => {
      const batch = calls.slice(end, end + BATCH_SIZE);
      end += batch.length;
      const admitted = batch.filter((call) => this.#admits(session, call));
      return admitted.map((call) => ({
        call,
        ...session.client.callTool(call.tool, call.text, call.sample),
      }));
    };
    let batch = sendBatch();
    for (;;) {
      const isLast = end === calls.length;
      const following = sendBatch();
      const replies = await Promise.all(batch.map((each) => each.reply));
      session.readTap();
      const unanswered = batch.filter(({ call, id }, index) => {
        const reply = replies[index] as Reply;
        if (!isFailure(reply)) this.#report(call, reply, session.takeEvents(id));
        return isFailure(reply);
      });
      const hung = replies.some((reply) => reply.type === "timeout");
      if (unanswered.length > 0 || (isLast && !(await this.#line.relist(session)))) {
        return { suspects: [...(hung ? unanswered : batch), ...following].map((each) => each.call), end };
      }
      if (isLast) return { suspects: [], end };
      batch = following;
    }
  }

  async #isolate(suspects: C[]): Promise<void> {
    /** What the running process has had, latest first. */
    let recent: C[] = [];
    for (const call of suspects) {
      let sent = await this.#sendAlone(call);
      while (sent?.reply.type === "closed" && recent.length > 0) {
        await this.#pinCrash([call, ...recent], sent.reply.detail);
        recent = [];
        sent = this.#culprits.has(call) ? undefined : await this.#sendAlone(call);
      }
      if (sent === undefined) continue;
      await this.#settle(call, sent);
      recent = isFailure(sent.reply) ? [] : [call, ...recent.slice(0, LATE_CRASH_SUSPECTS)];
    }
    if (recent.length === 0) return;
    await pause();
    if (!(await this.#line.relist(await this.#line.session()))) await this.#pinCrash(recent, "ended");
  }

  /** Tries each suspect slowly on a new process, until one ends it. */
  async #pinCrash(suspects: C[], detail: string): Promise<void> {
    await this.#line.reset();
    for (const call of suspects) {
      const sent = await this.#sendAlone(call, { linger: true });
      if (sent === undefined || !isFailure(sent.reply)) continue;
      this.#culprits.add(call);
      return this.#settle(call, sent);
    }
    this.#count("closed");
    this.#line.onUnexplainedCrash(detail);
    await this.#line.reset();
  }

  async #sendAlone(call: C, { linger = false } = {}): Promise<Sent | undefined> {
    if (this.#isSpent(call)) return this.#unsent(call, "too-many-failures");
    const session = await this.#line.session();
    if (!this.#admits(session, call)) return undefined;
    const { id, reply: pending } = session.client.callTool(call.tool, call.text, call.sample);
    let reply = await pending;
    if (linger && !isFailure(reply)) {
      await pause();
      reply = (await session.ending()) ?? reply;
    }
    session.readTap();
    return { reply, events: session.takeEvents(id) };
  }

  async #settle(call: C, { reply, events }: Sent): Promise<void> {
    this.#report(call, reply, events);
    if (!isFailure(reply)) return;
    this.#count(reply.type);
    this.#count(`${reply.type} ${call.tool.name}`);
    await this.#line.reset();
  }

  #admits(session: Session, call: C): boolean {
    if (this.#isSpent(call)) this.#unsent(call, "too-many-failures");
    else if (!this.#line.maySend(session, call)) this.#unsent(call, "not-held");
    else return true;
    return false;
  }

  #isSpent(call?: C): boolean {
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

interface Sent {
  reply: Reply;
  events: CallEvent[];
}

const pause = () => new Promise((resolve) => setTimeout(resolve, LATE_CRASH_PAUSE_MS));
