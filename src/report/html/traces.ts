import type { Trace } from "../../run/types.js";
import { joined } from "../lists.js";
import type { Words } from "../options.js";
import { changeText, circumstances, type Stage, stagesOf } from "../stages.js";
import { OUTCOME_TONES } from "../tables.js";
import type { StageView, TraceView } from "./view.js";

const LONGEST_VALUE = 600;
const MOST_CHANGES = 20;

export function traceView(trace: Trace, words: Words): TraceView {
  const { sample, tool, outcome, evidence, changes } = trace;
  const shown = changes.slice(0, MOST_CHANGES).map((change) => changeText(change, words));
  if (changes.length > MOST_CHANGES) shown.push(words.more(changes.length - MOST_CHANGES));
  return {
    sample,
    tool,
    outcome,
    badge: { text: words.outcome[outcome], tone: OUTCOME_TONES[outcome] },
    about: joined([...circumstances(trace, words), evidence && words.evidence[evidence]], " · "),
    stages: flowOf(trace, words),
    changes: shown,
  };
}

/** Made, sent, corrected, validated, received. A stage that the sample may have passed unseen says so. */
export function flowOf(trace: Trace, words: Words, focus?: string): StageView[] {
  const stages = stagesOf(trace, words, LONGEST_VALUE, focus);
  let last: string | undefined;
  const view = ({ name, value, layer }: Stage): StageView => {
    const [label, text] = [words.stage[name], value.join("")];
    if (name === "outcome") return { label, value, tone: `prose ${OUTCOME_TONES[trace.outcome]}` };
    if (name === "validated" || name === "authorized") {
      return { label, layer, note: text, tone: text === words.stepVerdict.failed ? "warn" : undefined };
    }
    const repeats = text === last && (name === "sent" || name === "corrected");
    last = text;
    return repeats ? { label, layer, note: words.page.same } : { label, layer, value };
  };
  const among = (...names: Stage["name"][]) => stages.filter(({ name }) => names.includes(name)).map(view);
  const slot = (name: Stage["name"]): StageView[] => {
    const seen = among(name);
    return seen.length > 0 ? seen : [{ label: words.stage[name], note: words.page.notSeen, tone: "unseen" }];
  };
  const start = trace.origin === "recorded" ? [] : [...slot("made"), ...among("sent")];
  const middle = trace.outcome === "skipped" ? [] : [...slot("corrected"), ...slot("validated")];
  return [...start, ...middle, ...among("authorized", "received", "output", "effect", "outcome")];
}
