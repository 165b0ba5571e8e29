import { DIRECT, SERVER_LAYER, type Trace } from "../../run/types.js";
import { joined, unique } from "../lists.js";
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
  const isEarly = ({ name, layer }: Stage) => name === "made" || name === "sent" || layer === trace.via;
  const [early, late] = [stages.filter(isEarly), stages.filter((stage) => !isEarly(stage))];
  let last: string | undefined;
  const view = ({ name, value, layer }: Stage): StageView => {
    const [label, text] = [words.stage[name], value.join("")];
    if (name === "outcome") return { label, value, tone: `prose ${OUTCOME_TONES[trace.outcome]}` };
    if (name === "enforced" || name === "validated" || name === "authorized") {
      return { label, layer, note: text, tone: text === words.stepVerdict.failed ? "warn" : undefined };
    }
    const repeats = text === last && (name === "sent" || name === "corrected");
    last = text;
    return repeats ? { label, layer, note: words.page.same } : { label, layer, value };
  };
  const seen = (...names: Stage["name"][]) => late.filter(({ name }) => names.includes(name)).map(view);
  const slot = (name: "corrected" | "validated", note?: string): StageView[] => {
    const views = seen(name);
    if (views.length > 0 || !reachedServer(trace)) return views;
    const label = words.stage[name];
    return [
      note ? { label, note, layer: SERVER_LAYER } : { label, note: words.page.notSeen, tone: "unseen" },
    ];
  };
  return [
    ...early.map(view),
    ...slot("corrected", correctionsOf(trace, words)),
    ...seen("enforced"),
    ...slot("validated"),
    ...seen("authorized", "received", "output", "effect", "outcome"),
  ];
}

function reachedServer({ outcome, evidence, via, sent }: Trace): boolean {
  if (outcome === "skipped" || evidence === "validator" || evidence === "wire") return false;
  return via === DIRECT || sent !== undefined;
}

/** Where no step shows it, what the server corrected is still known from what the handler got. */
function correctionsOf({ received, changes }: Trace, words: Words): string | undefined {
  if (received === undefined) return undefined;
  const kinds = unique(
    changes.filter(({ layer }) => layer === SERVER_LAYER).map(({ kind }) => words.change[kind]),
  );
  return kinds.join(", ") || words.page.noChange;
}
