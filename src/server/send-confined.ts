// The passes of calls in the sandbox. Handler entry is seen first, with the handlers stopped, so that a
// slow or crashing handler costs none of it. Then the calls that entered are sent again, and run.
import { groupBy } from "../common/group.js";
import type { Sample } from "../samples/types.js";
import type { Purpose } from "./call-sender.js";
import type { Modes } from "./modes.js";
import { isFailure, type Observation, type Seen } from "./observation.js";
import type { Server } from "./server.js";

/** Past this many valid samples that a user gave for one tool, each is run at once, which saves a call. */
const MOST_SENT_TWICE = 1000;

export type Send = (samples: Sample[], purpose: Purpose) => Promise<Seen>;

const hasEntered = ({ reply, events }: Observation) =>
  !isFailure(reply) && events.some(({ type }) => type === "entry");

const samplesOf = (observations: Observation[]) => observations.map(({ sample }) => sample);

/** A sample's intercepted call comes before the one that ran. */
export async function sendConfined(
  samples: Sample[],
  send: Send,
  { server, modes }: { server: Server; modes: Modes },
): Promise<Seen[]> {
  const groups = groupBy(samples, (sample) => modes.isIntercepted(sample.tool));
  const interceptable = groups.get(true) ?? [];
  const runAtOnce = surplusOf(interceptable);
  const atEntry = await send(
    interceptable.filter((sample) => !runAtOnce.has(sample)),
    "intercept",
  );
  const unintercepted = await send(groups.get(false) ?? [], "run");
  const ran = await send([...samplesOf(atEntry.observations.filter(hasEntered)), ...runAtOnce], "follow");

  const doubtful = ran.observations.filter((each) => runAtOnce.has(each.sample) && !hasEntered(each));
  if (doubtful.length === 0) return [atEntry, unintercepted, ran];
  // The handlers that have run may be why these got nowhere, so they are intercepted in a new process.
  await server.reset();
  const late = await send(samplesOf(doubtful), "intercept");
  const stopped = new Set(samplesOf(late.observations.filter((each) => !hasEntered(each))));
  const observations = ran.observations.filter(({ sample }) => !stopped.has(sample));
  return [atEntry, late, unintercepted, { ...ran, observations }];
}

function surplusOf(samples: Sample[]): Set<Sample> {
  const byTool = groupBy(
    samples.filter(({ origin, valid }) => origin === "given" && valid),
    ({ tool }) => tool,
  );
  return new Set([...byTool.values()].flatMap((own) => own.slice(MOST_SENT_TWICE)));
}
