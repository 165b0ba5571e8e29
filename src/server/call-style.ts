// How a tool's calls are made in the sandbox. A few trial calls with one valid sample decide it.
import type { Effect } from "../run/types.js";
import { GENERIC_ANSWER_NAMES, type GenericAnswer } from "../stand-in/answers.js";
import { NO_CONNECTION } from "../stand-in/port-plan.js";
import { isEndless, progressOf } from "../stand-in/progress.js";
import type { StandIn } from "../stand-in/stand-in.js";
import { actionsIn, type Observation, wasAnsweredByStandIn } from "./observation.js";

export interface CallStyle {
  /** What the stand-in answers, where the contract doesn't say. */
  answer: GenericAnswer;
  /** For requests that can't be traced to their call in any other way. */
  oneAtATime: boolean;
  /** Node's observer is told which call is running, since it loses track of this tool's requests. */
  namesCall?: boolean;
  /** The handler acts after it has replied, so the next call must wait for that. */
  waitsAfterReply?: boolean;
}

/** One call, made alone. */
export interface Trial {
  observation: Observation;
  /** Actions that Node's observer saw meanwhile, and could not trace to a call. */
  strayActions: Effect[];
  actedAfterReply: boolean;
}

export const firstStyle = (hasNodeObserver: boolean): CallStyle => ({
  answer: GENERIC_ANSWER_NAMES[0],
  oneAtATime: !hasNodeObserver,
});

/** Gives the style that takes the handler furthest, with the call that shows it. */
export async function findStyle(
  first: CallStyle,
  standIn: StandIn,
  tryCall: (style: CallStyle) => Promise<Trial>,
): Promise<{ style: CallStyle; observation: Observation }> {
  let style = first;
  const tryFirst = () => tryCall({ ...style, waitsAfterReply: style.oneAtATime });
  let trial = await tryFirst();
  if (!wasAnsweredByStandIn(trial.observation)) {
    if (trial.strayActions.some(({ kind }) => kind === "http")) {
      style = { ...style, oneAtATime: true, namesCall: true };
      trial = await tryFirst();
    } else if (style.oneAtATime && (await standIn.listenOnMore(addressHintsIn(trial.observation)))) {
      trial = await tryFirst();
    }
  }
  style = { ...style, waitsAfterReply: trial.actedAfterReply };
  let best = { style, observation: trial.observation };
  if (!wasAnsweredByStandIn(best.observation)) return best;

  const progress = (observation: Observation) => progressOf(observation.reply, actionsIn(observation));
  for (const answer of GENERIC_ANSWER_NAMES.slice(1)) {
    const { observation } = await tryCall({ ...style, answer });
    if (hangsAlike(observation, trial.observation)) break;
    if (progress(observation) > progress(best.observation))
      best = { style: { ...style, answer }, observation };
  }
  return best;
}

/** Such a handler waits for something other than an answer, and each further try would cost the wait again. */
function hangsAlike(...observations: Observation[]): boolean {
  const actions = observations.map(actionsIn);
  const isAlike = new Set(actions.map(({ length }) => length)).size === 1 && !actions.some(isEndless);
  return isAlike && observations.every(({ reply }) => reply.type === "timeout");
}

function errorTextOf({ reply }: Observation): string | undefined {
  if (reply.type !== "result") return reply.type === "error" ? reply.message : undefined;
  const text = JSON.stringify(reply.result.content ?? []);
  return reply.result.isError === true || NO_CONNECTION.test(text) ? text.replaceAll("\\", " ") : undefined;
}

/** Text that may name the address of a back end which the call did not reach. */
function addressHintsIn(observation: Observation): string | undefined {
  const addresses = observation.events.flatMap((event) => (event.type === "connecting" ? event.address : []));
  return addresses.length > 0 ? addresses.join(" ") : errorTextOf(observation);
}
