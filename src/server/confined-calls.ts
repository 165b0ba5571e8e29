// Calls whose handlers run in the sandbox, against the stand-in.
import { setTimeout as pause } from "node:timers/promises";
import type { Target, Targets } from "../mcp/targets.js";
import type { Reply, RequestId } from "../mcp/types.js";
import type { Effect } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { MAX_ACTIONS } from "../stand-in/answers.js";
import type { StandIn } from "../stand-in/stand-in.js";
import { type CallStyle, findStyle, firstStyle, type Trial } from "./call-style.js";
import { isFailure, type Observation, wasAnsweredByStandIn } from "./observation.js";
import type { Server } from "./server.js";
import type { Session } from "./session.js";

/** How long a request that is sent after the reply is waited for. */
const AFTER_REPLY_MS = 30;

/** One pass of calls, by one principal. */
export class ConfinedCalls {
  /** Tools that have had their trial calls in this pass. One that made no request gets them again in the next. */
  readonly #tried = new Set<string>();
  readonly #standIn: StandIn;

  constructor(
    readonly server: Server,
    readonly targets: Targets,
    readonly principal: string | undefined,
    /** Whether a call may be given up as soon as it is seen to wait, since its silence would be no finding. */
    readonly isFollowing: boolean,
  ) {
    this.#standIn = server.standIn as StandIn;
  }

  needsTrial({ tool, valid }: Sample): boolean {
    return valid === true && !this.#tried.has(tool) && !this.server.callStyles.has(tool);
  }

  /** Settles the style of the sample's tool, and gives the sample's call in that style. */
  async trial(sample: Sample): Promise<Observation> {
    this.#tried.add(sample.tool);
    let hasEnded = false;
    const tryCall = async (style: CallStyle) => {
      if (hasEnded) await this.server.reset();
      const session = await this.#session();
      const trial = await this.callAlone(session, sample, style);
      hasEnded = isFailure(trial.observation.reply) && (await session.settle()).tools === undefined;
      return trial;
    };
    const first = firstStyle((await this.#session()).hasNodeObserver);
    const { style, observation } = await findStyle(first, this.#standIn, tryCall);
    if (wasAnsweredByStandIn(observation)) this.server.callStyles.set(sample.tool, style);
    if (hasEnded && wasAnsweredByStandIn(observation)) await this.server.reset();
    return observation;
  }

  /** The samples from `start` on that can go together, with their style. The stand-in is set to answer them. */
  nextRun(session: Session, samples: Sample[], start: number): { run: Sample[]; style: CallStyle } {
    const usual = firstStyle(session.hasNodeObserver);
    const styleOf = ({ tool }: Sample) => this.server.callStyles.get(tool) ?? usual;
    const style = styleOf(samples[start] as Sample);
    const readsOriginals = samples[start]?.origin === "generated";
    const fits = (sample: Sample | undefined) =>
      sample &&
      (sample.origin === "generated") === readsOriginals &&
      !this.needsTrial(sample) &&
      !styleOf(sample).oneAtATime &&
      styleOf(sample).answer === style.answer;
    let end = start + 1;
    while (!style.oneAtATime && fits(samples[end])) end++;
    this.#standIn.answerWith(style.answer, this.principal, { readsOriginals });
    return { run: samples.slice(start, end), style };
  }

  /** Whatever the loopback sees between this call and its reply is this call's doing. */
  async callAlone(session: Session, sample: Sample, style: CallStyle): Promise<Trial> {
    const { loopback } = this.#standIn;
    loopback?.take();
    session.takeStrayActions();
    const call = session.call((this.targets.get(sample.tool) as Target).listed, sample, false);
    this.#standIn.answerWith(style.answer, this.principal, {
      soleCall: style.namesCall ? call.id : undefined,
      readsOriginals: sample.origin === "generated",
    });
    const [reply] = (await this.repliesTo(session, [call])) as [Reply];
    const countAtReply = loopback?.count;
    if (style.waitsAfterReply) await pause(AFTER_REPLY_MS);
    const actedAfterReply = loopback?.count !== countAtReply;
    session.readTap();
    const onLoopback = style.oneAtATime ? (loopback?.take() ?? []) : [];
    const events = [...session.takeEvents(call.id), ...onLoopback.map((effect) => eventOf(call.id, effect))];
    const observation: Observation = { sample, mode: "sandbox", intercepted: false, reply, events };
    return { observation, strayActions: session.takeStrayActions(), actedAfterReply };
  }

  /** A call that waits after the stand-in's made-up answer is never at fault, so it doesn't get the whole timeout. */
  repliesTo(session: Session, calls: { id: RequestId; reply: Promise<Reply> }[]): Promise<Reply[]> {
    const mayGiveUp = (id: RequestId) =>
      this.isFollowing ||
      Boolean(this.#standIn.loopback?.count) ||
      wasAnsweredByStandIn({ events: session.eventsOf(id) });
    const isEndless = () => (this.#standIn.loopback?.count ?? 0) > MAX_ACTIONS;
    return session.repliesUnlessWaiting(calls, { mayGiveUp, isEndless });
  }

  #session(): Promise<Session> {
    return this.server.session("sandbox", this.principal);
  }
}

const eventOf = (id: RequestId, effect: Effect) => ({ type: "effect" as const, id, effect });
