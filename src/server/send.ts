import { groupBy } from "../common/group.js";
import { tryParseExact } from "../json/text.js";
import type { Targets } from "../mcp/targets.js";
import type { Mode } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { notice } from "../wording/notice.js";
import { CallSender, type Purpose } from "./call-sender.js";
import type { Modes } from "./modes.js";
import { allSeen, isFailure, type Observation, type Seen, unsent } from "./observation.js";
import type { Server } from "./server.js";

/** The safe modes go first, so that nothing real has happened if the audit is stopped early. */
const MODE_ORDER: Mode[] = ["dry-run", "sandbox", "live"];

export interface Sending {
  server: Server;
  targets: Targets;
  modes: Modes;
  /** Send nothing, and only note the mode that each call would have. */
  plan?: boolean;
  onProgress?(done: number, total: number): void;
}

/** Sends each sample to the server in its mode. Every sample gets at least one observation. */
export async function sendSamples(samples: Sample[], sending: Sending): Promise<Seen> {
  const { server, targets, modes, plan, onProgress } = sending;
  const withheld: Observation[] = [];
  const wanted = samples.filter((sample) => {
    const mode = modes.ofSample(sample);
    if (isNotJson(sample)) withheld.push(unsent(sample, mode, notice("not-json")));
    else if (plan || mode === "skipped") withheld.push(unsent(sample, mode));
    else return true;
    return false;
  });

  let done = 0;
  const onAnswer = () => onProgress?.(Math.min(++done, wanted.length - 1), wanted.length);
  const byMode = groupBy(wanted, modes.ofSample);
  const parts: Partial<Seen>[] = [{ observations: withheld }];
  for (const mode of MODE_ORDER) {
    for (const [principal, own] of groupBy(byMode.get(mode) ?? [], (sample) => sample.principal)) {
      const send: Send = (each, purpose) =>
        new CallSender(server, targets, { mode, principal, purpose, onAnswer }).send(each);
      if (mode === "sandbox") parts.push(...(await sendConfined(own, send, modes)));
      else parts.push(await send(own, mode === "live" ? "run" : "intercept"));
    }
  }
  onProgress?.(wanted.length, wanted.length);
  const caveats = [...server.first.noise].map((noise) => ({ notice: notice(`stdout-noise:${noise}`) }));
  return allSeen([...parts, { caveats }]);
}

type Send = (samples: Sample[], purpose: Purpose) => Promise<Seen>;

/** Handler entry is seen first, with the handlers stopped, so that a slow or crashing handler costs none of it. */
async function sendConfined(samples: Sample[], send: Send, modes: Modes): Promise<Seen[]> {
  const groups = groupBy(samples, (sample) => modes.isIntercepted(sample.tool));
  const atEntry = await send(groups.get(true) ?? [], "intercept");
  const entered = atEntry.observations.filter(
    ({ reply, events }) => !isFailure(reply) && events.some(({ type }) => type === "entry"),
  );
  const followed = entered.map(({ sample }) => sample);
  return [atEntry, await send(groups.get(false) ?? [], "run"), await send(followed, "follow")];
}

function isNotJson({ valid, origin, text }: Sample): boolean {
  return !valid && origin === "given" && text !== undefined && tryParseExact(text) === undefined;
}
