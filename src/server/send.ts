import { groupBy } from "../common/group.js";
import { tryParseExact } from "../json/text.js";
import type { Targets } from "../mcp/targets.js";
import type { Mode } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { notice } from "../wording/notice.js";
import { CallSender } from "./call-sender.js";
import type { Modes } from "./modes.js";
import { allSeen, type Observation, type Seen, unsent } from "./observation.js";
import { type Send, sendConfined } from "./send-confined.js";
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

  const answered = new Set<Sample>();
  const onAnswer = (sample: Sample) =>
    onProgress?.(Math.min(answered.add(sample).size, wanted.length - 1), wanted.length);
  const byMode = groupBy(wanted, modes.ofSample);
  const parts: Partial<Seen>[] = [{ observations: withheld }];
  for (const mode of MODE_ORDER) {
    for (const [principal, own] of groupBy(byMode.get(mode) ?? [], (sample) => sample.principal)) {
      const send: Send = (each, purpose) =>
        new CallSender(server, targets, { mode, principal, purpose, onAnswer }).send(each);
      if (mode === "sandbox") parts.push(...(await sendConfined(own, send, sending)));
      else parts.push(await send(own, mode === "live" ? "run" : "intercept"));
    }
  }
  onProgress?.(wanted.length, wanted.length);
  const caveats = [...server.first.noise].map((noise) => ({ notice: notice(`stdout-noise:${noise}`) }));
  return allSeen([...parts, { caveats }]);
}

function isNotJson({ valid, origin, text }: Sample): boolean {
  return !valid && origin === "given" && text !== undefined && tryParseExact(text) === undefined;
}
