import { replayFlags } from "../../run/replay-line.js";
import { DIRECT, SERVER_LAYER, type Trace } from "../../run/types.js";
import { clip, clipMarked, excerpt, type Marked } from "../excerpt.js";
import { joined, unique } from "../lists.js";
import { type Markup, markup } from "../markup.js";
import type { Words } from "../options.js";
import { changeText, circumstances, type Stage, stagesOf } from "../stages.js";
import { type Cell, OUTCOME_TONES } from "../tables.js";
import type { PageContext } from "./context.js";
import { markedValue, type StageView, type TraceView } from "./view.js";

const LONGEST_VALUE = 600;
const LONGEST_IN_CELL = 120;
const LONGEST_ERROR = 300;
const MOST_CHANGES = 20;

export function traceView(trace: Trace, context: PageContext): TraceView {
  const { words } = context;
  const shown = context.asShown(trace);
  const { sample, tool, outcome, evidence, changes, via, origin } = shown;
  const told = changes.slice(0, MOST_CHANGES).map((change) => changeText(change, words));
  if (changes.length > MOST_CHANGES) told.push(words.more(changes.length - MOST_CHANGES));
  const flags = replayFlags(context.toolMode(tool), via === DIRECT ? [] : [via]);
  return {
    sample,
    tool: context.keyOf(tool),
    fields: fieldsOf(trace).map((field) => context.keyOf(field)),
    outcome,
    badge: outcomeOf(shown, words),
    about: joined([...circumstances(trace, words), evidence && words.evidence[evidence]], " · "),
    stages: flowOf(trace, context),
    changes: told,
    replay: origin === "recorded" ? undefined : { flags, note: context.liveNote(trace) },
  };
}

/** The fields that a trace says something of. */
export function fieldsOf({ path, changes, uses = [], issues = [] }: Trace): string[] {
  return unique([path, ...[...changes, ...uses, ...issues].map((each) => each.path)]).filter(Boolean);
}

/** What was made, with the field that the sample tries marked. */
export function madeValue({ made, path }: Trace, words: Words, room = LONGEST_IN_CELL): Marked {
  return made === undefined ? [words.noArguments] : clipMarked(excerpt(made, path ? [path] : [], room), room);
}

/** How a sample ended: what the handler got, what went out, and the outcome. */
export function endOf(trace: Trace, context: PageContext): Markup {
  const { words } = context;
  const last = seenStages(context.asShown(trace), words, LONGEST_IN_CELL).filter(({ name }) =>
    ["received", "output", "effect", "outcome"].includes(name),
  );
  return markup`${last.map(({ name, value }) => markup`<div><span class="quiet">${words.stage[name]}</span> ${name === "outcome" ? value : markedValue(value)}</div>`)}`;
}

/** A handler's own error is part of the story, though its sample counts as handled. */
function handlerError({ outcome, reply, origin, effects }: Trace, { page }: Words): Cell | undefined {
  if (outcome !== "handled" || reply === undefined || reply === "success") return undefined;
  // Many a sound handler fails on an answer that the stand-in made up, so that raises no alarm.
  const wasAnswered = origin === "generated" && effects?.some(({ status }) => status !== undefined);
  return wasAnswered
    ? { text: page.errorAfterStandIn, tone: "quiet" }
    : { text: page.endedInError, tone: "warn" };
}

function outcomeOf(trace: Trace, words: Words): Cell {
  return (
    handlerError(trace, words) ?? { text: words.outcome[trace.outcome], tone: OUTCOME_TONES[trace.outcome] }
  );
}

function seenStages(trace: Trace, words: Words, room: number, focus?: string): Stage[] {
  const stages = stagesOf(trace, words, room, focus);
  const error = handlerError(trace, words);
  if (error === undefined) return stages;
  const text = clip(joined([error.text, trace.detail?.replace(/\s+/g, " ")], ": "), LONGEST_ERROR);
  return [...stages.filter(({ name }) => name !== "outcome"), { name: "outcome", value: [text] }];
}

/** Made, sent, corrected, validated, received. A stage that the sample may have passed unseen says so. */
export function flowOf(given: Trace, context: PageContext, focus?: string): StageView[] {
  const { words } = context;
  const trace = context.asShown(given);
  const stages = seenStages(trace, words, LONGEST_VALUE, focus);
  const isEarly = ({ name, layer }: Stage) => name === "made" || name === "sent" || layer === trace.via;
  const [early, late] = [stages.filter(isEarly), stages.filter((stage) => !isEarly(stage))];
  let last: string | undefined;
  const view = ({ name, value, layer: id }: Stage): StageView => {
    const [label, text, layer] = [words.stage[name], value.join(""), id && words.layerName(id)];
    if (name === "outcome") return { label, value, tone: `prose ${outcomeOf(trace, words).tone}` };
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
      note
        ? { label, note, layer: correctorOf(trace, words) }
        : { label, note: words.page.notSeen, tone: "unseen" },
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

/** The part of the server that corrected, where one is known to have done it all. */
function correctorOf({ changes }: Trace, words: Words): string {
  const stages = new Set(changes.filter(({ layer }) => layer === SERVER_LAYER).map(({ stage }) => stage));
  const [stage] = stages;
  return stage && stages.size === 1 ? words.page.corrector[stage] : words.layerName(SERVER_LAYER);
}

/** Where no step shows it, what the server corrected is still known from what the handler got. */
function correctionsOf({ received, changes }: Trace, words: Words): string | undefined {
  if (received === undefined) return undefined;
  const kinds = unique(
    changes.filter(({ layer }) => layer === SERVER_LAYER).map(({ kind }) => words.change[kind]),
  );
  return kinds.join(", ") || words.page.noChange;
}
