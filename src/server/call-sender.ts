import { StartError } from "../mcp/client.js";
import type { Target, Targets } from "../mcp/targets.js";
import type { Reply } from "../mcp/types.js";
import type { Caveat } from "../run/caveats.js";
import type { Mode, Notice } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { isEndless } from "../stand-in/progress.js";
import { notice } from "../wording/notice.js";
import { ConfinedCalls } from "./confined-calls.js";
import {
  actionsIn,
  type Failure,
  isAnsweredPastTap,
  isFailure,
  type Observation,
  type Relisting,
  type Seen,
  unsent,
  wasAnsweredByStandIn,
} from "./observation.js";
import type { Server } from "./server.js";
import type { Session } from "./session.js";

/** Two batches are in flight: the server works on one while we read the other. */
const BATCH_SIZE = 250;
/** The search for the call that crashes a server splits the suspects into this many groups. */
const GROUPS = 12;
/** Each failure costs a restart, and a hang a timeout too. Past these limits, the rest is not sent. */
const FAILURE_LIMITS = { closed: { tool: 10, server: 50 }, timeout: { tool: 3, server: 9 } };
const FOLLOWING_LIMITS = { closed: { tool: 2, server: 20 }, timeout: { tool: 2, server: 9 } };
/** Outside the sandbox a server's start-up code acts on the real world, so a dry run restarts it sparingly. */
const MOST_UNCONFINED_RESTARTS = 5;
/** A dry run sends its first calls one by one, so that it can stop at once if one slips past the tap. */
const CAUTIOUS_CALLS = 50;

/** It says nothing, so one copy serves for all. */
const TAPS_ANSWER: Reply = { type: "result", result: { isError: true } };

/** To stop each call before its handler, to run it, or to run it where a failure is no finding. */
export type Purpose = "intercept" | "run" | "follow";

export interface Pass {
  mode: Mode;
  principal?: string;
  purpose: Purpose;
  onAnswer?(sample: Sample): void;
}

interface Attempt {
  failure?: Failure;
  /** The sandbox ended the server for passing this limit. */
  limit?: string;
  /** How many of the samples it got through. */
  sent: number;
  unanswered: Observation[];
}

/** Sends one pass of calls as fast as is safe, and finds the call that causes each crash or hang. */
export class CallSender {
  readonly #observed = new Map<Sample, Observation>();
  readonly #relistings: Relisting[] = [];
  readonly #caveats: Caveat[] = [];
  /** Failures so far, by kind and tool, and by kind alone. */
  readonly #failures = new Map<string, number>();
  readonly #confined: ConfinedCalls | undefined;
  /** Tools that crash or loop whatever the stand-in answers. Their other samples would only cost time. */
  readonly #failOnEveryAnswer = new Set<string>();
  #samples: Sample[] = [];
  /** Whether the server ends with no call at all. This is tried before the first call is blamed. */
  #endsByItself: boolean | undefined;
  /** A call that was to be intercepted got a result that didn't come from the tap. */
  #slippedPast = false;

  constructor(
    readonly server: Server,
    readonly targets: Targets,
    readonly pass: Pass,
  ) {
    const { mode, purpose, principal } = pass;
    const runsConfined = mode === "sandbox" && purpose !== "intercept";
    this.#confined = runsConfined
      ? new ConfinedCalls(server, targets, principal, purpose === "follow")
      : undefined;
  }

  async send(samples: Sample[]): Promise<Seen> {
    this.#samples = samples;
    let rest = notice("unsent:too-many-failures");
    try {
      if (this.pass.mode === "live") await this.#sendEachOnce(samples);
      else if (samples.length > 0) await this.#sendRepeatable(samples);
      if (this.#slippedPast) rest = notice("unsent:handler-ran");
    } catch (error) {
      if (!(error instanceof StartError)) throw error;
      this.#caveats.push({ notice: notice("restart-failed", { detail: error.message }) });
      rest = notice("unsent:no-restart");
    }
    const observations = samples.map((each) => this.#observed.get(each) ?? this.#unsent(each, rest));
    return { observations, relistings: this.#relistings, caveats: this.#caveats };
  }

  /** For intercepted or confined handlers, whose calls may be sent again in the search for a failure. */
  async #sendRepeatable(samples: Sample[]): Promise<void> {
    for (let rest = samples; !this.#hasGivenUp(); ) {
      const attempt = await this.#attempt(rest);
      if (attempt.failure)
        await this.#explain(attempt.failure, rest.slice(0, attempt.sent), attempt.unanswered);
      else if (attempt.sent === rest.length) return;
      rest = rest.slice(attempt.sent);
    }
  }

  /** For real handlers: one call at a time, and none twice. */
  async #sendEachOnce(samples: Sample[]): Promise<void> {
    let running: Session | undefined;
    const noteEnding = async (ending: Failure | undefined) => {
      if (ending?.type !== "closed") return;
      this.#unexplainedCrash(ending);
      await this.server.reset();
    };
    for (const sample of samples) {
      if (this.#hasGivenUp(sample)) continue;
      await noteEnding(await running?.ending());
      running = await this.#session();
      const [failed] = (await this.#pipeline(running, [sample])).unanswered;
      if (failed === undefined) continue;
      running = undefined;
      await this.#blame(failed);
    }
    if (running?.hasProcess) await noteEnding((await running.settle({ patient: true })).ending);
  }

  /** Sends the samples, and checks that the server outlives them. After a failure the server is stopped. */
  async #attempt(samples: Sample[], { patient = true } = {}): Promise<Attempt> {
    const attempt = await (this.#confined
      ? this.#sendByStyle(this.#confined, samples)
      : this.#pipeline(await this.#session(), samples));
    const isExcused = (each: Observation) => this.pass.purpose === "follow" || wasAnsweredByStandIn(each);
    const mayWait = attempt.failure?.type === "timeout" && attempt.unanswered.every(isExcused);
    const session = attempt.failure && !mayWait ? undefined : await this.#session();
    const { ending, tools } = (await session?.settle({ patient })) ?? {};
    if (mayWait && tools) {
      // The server still answers, so these handlers only wait, and the rest can go on.
      for (const each of attempt.unanswered) this.#observed.set(each.sample, each);
      for (const tool of new Set(attempt.unanswered.map(({ sample }) => sample.tool)))
        this.#count(`timeout ${tool}`);
      return { sent: attempt.sent, unanswered: [] };
    }
    // A principal may rightly see other tools.
    if (session && tools && this.pass.principal === undefined)
      this.#relistings[0] = { before: session.listing.tools, after: tools };
    const failure = attempt.failure ?? ending;
    if (failure) await this.server.reset();
    return { ...attempt, failure, limit: failure && this.server.exceededLimit };
  }

  /** Sends until all is answered or something fails, each tool's calls in the style that suits it. */
  async #sendByStyle(confined: ConfinedCalls, samples: Sample[]): Promise<Attempt> {
    let sent = 0;
    for (let sample = samples[0]; sample !== undefined; sample = samples[sent]) {
      let alone: Observation | undefined;
      if (this.#hasGivenUp(sample)) sent++;
      else if (confined.needsTrial(sample)) {
        alone = await confined.trial(sample);
        if (
          alone.reply.type === "closed"
            ? wasAnsweredByStandIn(alone)
            : isFailure(alone.reply) && isEndless(actionsIn(alone))
        )
          this.#failOnEveryAnswer.add(sample.tool);
      } else {
        const session = await this.#session();
        const { run, style } = confined.nextRun(session, samples, sent);
        if (style.oneAtATime) alone = (await confined.callAlone(session, sample, style)).observation;
        else {
          const attempt = await this.#pipeline(session, run);
          sent += attempt.sent;
          if (attempt.failure) return { ...attempt, sent };
        }
      }
      if (alone === undefined) continue;
      sent++;
      if (isFailure(alone.reply) && !this.#failOnEveryAnswer.has(sample.tool))
        return { failure: alone.reply, sent, unanswered: [alone] };
      this.#keep(alone);
    }
    return { sent, unanswered: [] };
  }

  /** A sample's first answer counts, though the search for a failure may send it again. */
  #keep(observation: Observation): void {
    const { mode, onAnswer } = this.pass;
    if (this.#observed.has(observation.sample)) return;
    this.#observed.set(observation.sample, observation);
    this.#slippedPast ||= mode === "dry-run" && isAnsweredPastTap(observation);
    onAnswer?.(observation.sample);
  }

  /** Sends until all is answered or something fails. */
  async #pipeline(session: Session, samples: Sample[]): Promise<Attempt> {
    const { mode, purpose } = this.pass;
    const intercepted = purpose === "intercept";
    const unanswered: Observation[] = [];
    let sent = 0;
    const isCautious = () => mode === "dry-run" && sent < CAUTIOUS_CALLS;
    const sendBatch = () => {
      const batch = unanswered.length > 0 ? [] : samples.slice(sent, sent + (isCautious() ? 1 : BATCH_SIZE));
      sent += batch.length;
      return batch
        .filter((sample) => this.#maySend(session, sample))
        .map((sample) => {
          const { listed } = this.targets.get(sample.tool) as Target;
          return { sample, ...session.call(listed, sample, intercepted) };
        });
    };
    for (let batch = sendBatch(); batch.length > 0 || (unanswered.length === 0 && sent < samples.length); ) {
      const next = isCautious() ? undefined : sendBatch();
      const replies = await (this.#confined?.repliesTo(session, batch) ??
        Promise.all(batch.map((call) => call.reply)));
      session.readTap();
      for (const [index, { sample, id }] of batch.entries()) {
        const reply = replies[index] as Reply;
        const events = session.takeEvents(id);
        const isTapsAnswer =
          intercepted && reply.type === "result" && events.some(({ type }) => type === "entry");
        const observation = { sample, mode, intercepted, reply: isTapsAnswer ? TAPS_ANSWER : reply, events };
        if (isFailure(reply)) unanswered.push(observation);
        else this.#keep(observation);
      }
      batch = next ?? sendBatch();
    }
    return { failure: unanswered[0]?.reply as Failure | undefined, sent, unanswered };
  }

  /** Finds the calls that cause a failure. A crash can come after its call's reply, so any call may be the one. */
  async #explain(failure: Failure, sent: Sample[], unanswered: Observation[]): Promise<void> {
    if (failure.type === "closed") {
      if (sent.length > 1) return this.#search(failure, sent);
      return sent[0] ? this.#tryAlone(failure, sent[0]) : this.#unexplainedCrash(failure);
    }
    // A timeout that doesn't come again was caused by a busy machine.
    for (const { sample } of unanswered) {
      const again = await this.#attempt([sample], { patient: false });
      if (again.failure?.type === "closed") await this.#tryAlone(again.failure, sample);
      else if (again.unanswered[0]) await this.#blame(again.unanswered[0]);
    }
  }

  /** Sends the suspects again in groups. Only a group that crashes the server costs a restart. */
  async #search(failure: Failure, suspects: Sample[]): Promise<void> {
    const size = Math.ceil(suspects.length / GROUPS);
    let cameAgain = false;
    for (let start = 0; start < suspects.length && !this.#hasGivenUp(); start += size) {
      const group = suspects.slice(start, start + size);
      const again = await this.#attempt(group);
      if (again.failure === undefined) continue;
      cameAgain = true;
      await this.#explain(again.failure, group, again.unanswered);
    }
    if (!cameAgain && !this.#hasGivenUp()) this.#unexplainedCrash(failure);
  }

  /** A call is blamed only where it ends a new process by itself, and the process doesn't end without it. */
  async #tryAlone(failure: Failure, sample: Sample): Promise<void> {
    const { mode, purpose } = this.pass;
    const again = await this.#attempt([sample]);
    if (again.failure) this.#endsByItself ??= (await this.#attempt([])).failure !== undefined;
    if (again.failure === undefined || this.#endsByItself) return this.#unexplainedCrash(failure);
    const events = again.unanswered[0]?.events ?? this.#observed.get(sample)?.events ?? [];
    await this.#blame({ sample, mode, intercepted: purpose === "intercept", reply: again.failure, events });
    // The sandbox ended the server, so this is no crash of its own.
    if (again.limit)
      this.#observed.set(sample, this.#unsent(sample, notice("sandbox-limit", { limit: again.limit })));
  }

  async #blame(observation: Observation): Promise<void> {
    const { sample, reply } = observation;
    this.#observed.set(sample, observation);
    this.#count(reply.type);
    this.#count(`${reply.type} ${sample.tool}`);
    await this.server.reset();
  }

  #unexplainedCrash(failure: Failure): void {
    if (failure.type !== "closed") return;
    this.#count(failure.type);
    const crash = notice("unexplained-crash", { detail: failure.detail });
    for (const tool of new Set(this.#samples.map((sample) => sample.tool)))
      this.#caveats.push({ tool, notice: crash, inconclusive: this.pass.purpose !== "follow" });
  }

  async #session(): Promise<Session> {
    const session = await this.server.session(this.pass.mode, this.pass.principal);
    if (this.pass.purpose === "intercept") await session.proveInterception();
    return session;
  }

  #maySend(session: Session, sample: Sample): boolean {
    if (this.#hasGivenUp(sample)) return false;
    if (this.pass.purpose !== "intercept" || session.whyNotIntercepted(sample.tool) === undefined)
      return true;
    if (!this.#observed.has(sample))
      this.#observed.set(sample, this.#unsent(sample, notice("unsent:not-held")));
    return false;
  }

  #unsent(sample: Sample, why: Notice): Observation {
    return unsent(sample, this.pass.mode, why);
  }

  /** On the whole server, or on this sample's tool. */
  #hasGivenUp(sample?: Sample): boolean {
    const { mode, purpose } = this.pass;
    if (this.#endsByItself || this.#slippedPast) return true;
    if (sample && this.#failOnEveryAnswer.has(sample.tool)) return true;
    if (mode === "dry-run" && this.server.unconfinedRestarts >= MOST_UNCONFINED_RESTARTS) return true;
    if (this.#failures.size === 0) return false;
    return Object.entries(purpose === "follow" ? FOLLOWING_LIMITS : FAILURE_LIMITS).some(
      ([kind, limit]) =>
        (this.#failures.get(kind) ?? 0) >= limit.server ||
        (this.#failures.get(`${kind} ${sample?.tool}`) ?? 0) >= limit.tool,
    );
  }

  #count(key: string): void {
    this.#failures.set(key, (this.#failures.get(key) ?? 0) + 1);
  }
}
