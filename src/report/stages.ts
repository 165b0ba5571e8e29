import { printable } from "../common/printable.js";
import { type Change, DIRECT, type Step, type Trace } from "../run/types.js";
import { noticeText } from "../wording/wording.js";
import type { WordedFinding } from "./causes.js";
import { clip, clipMarked, excerpt, type Marked } from "./excerpt.js";
import { defaultInItsPlace } from "./harm.js";
import { joined, unique } from "./lists.js";
import type { Words } from "./options.js";

/** One thing that was seen of a sample on its way. */
export interface Stage {
  name: keyof Words["stage"];
  value: Marked;
  /** The layer that took this step. */
  layer?: string;
}

const MOST_EFFECTS_IN_BRIEF = 3;

/**
 * Every step of a trace that was seen, in order. A value is cut to about `room` characters. What is marked
 * is the field at `focus`, or else each one that was tried or changed.
 */
export function stagesOf(trace: Trace, words: Words, room: number, focus?: string): Stage[] {
  const fields = focus ? [focus, defaultInItsPlace(trace)?.path] : trace.changes.map((change) => change.path);
  const paths = unique([trace.path, ...fields]).filter(Boolean);
  const show = (text: string | undefined, tagged = false) =>
    text === undefined ? [words.noArguments] : clipMarked(excerpt(text, paths, room, tagged), room);
  const stages: Stage[] = [];
  const hasValues = trace.origin !== "recorded";
  const wentWithNone =
    trace.made === undefined && trace.outcome !== "skipped" && trace.evidence !== "validator";
  const wasSent = trace.sent !== undefined || wentWithNone;
  if (hasValues) stages.push({ name: "made", value: show(trace.made) });
  const stageOf = ({ stage, layer, value, verdict }: Step): Stage => ({
    name: stage,
    layer,
    value: verdict ? [words.stepVerdict[verdict]] : value === undefined ? [] : show(value, true),
  });
  // A host or validator takes its steps before the call goes on the wire.
  for (const step of trace.steps) if (step.layer === trace.via) stages.push(stageOf(step));
  if (hasValues && wasSent) stages.push({ name: "sent", value: show(trace.sent) });
  for (const step of trace.steps) if (step.layer !== trace.via) stages.push(stageOf(step));
  if (trace.received !== undefined) {
    stages.push({
      name: trace.evidence === "validator" ? "output" : "received",
      value: show(trace.received, true),
    });
  }
  for (const { target, body } of trace.effects ?? []) {
    stages.push({ name: "effect", value: [clip(joined([target, body]), room * 2)] });
  }
  const hasActed = Boolean(trace.effects?.length);
  // After an action, an error is most often about the stand-in's made-up answer.
  if (trace.outcome !== "handled" || (!hasActed && (trace.received === undefined || trace.detail))) {
    const why = trace.notice ? noticeText(trace.notice, words.language) : trace.detail;
    const outcome = joined([words.outcome[trace.outcome], why?.replace(/\s+/g, " ")], ": ");
    stages.push({ name: "outcome", value: [clip(outcome, room * 2)] });
  }
  return stages;
}

/** The least that shows a finding: what went in and what came of it, or the part of the schema. */
export function exampleOf({ finding, trace }: WordedFinding, words: Words, room: number): Stage[] {
  if (trace === undefined || trace.origin === "recorded") {
    const { schemaPath } = finding;
    return schemaPath === undefined ? [] : [{ name: "schema", value: [schemaPath || words.wholeSchema] }];
  }
  const stages = stagesOf(trace, words, room, finding.key ?? finding.path).filter(
    (stage) => stage.layer === undefined,
  );
  const sentAsMade = trace.sent === trace.made && stages.some((stage) => stage.name === "sent");
  let effects = 0;
  return stages.filter(({ name }) =>
    name === "effect" ? ++effects <= MOST_EFFECTS_IN_BRIEF : !(name === "made" && sentAsMade),
  );
}

/** What follows a finding's message, in a format that has only plain text. */
export function findingText(worded: WordedFinding, words: Words): string {
  const { accepted, replay } = worded.finding;
  return joined(
    [
      ...exampleOf(worded, words, 300).map(
        ({ name, value }) => `${words.stage[name]}: ${printable(value.join(""))}`,
      ),
      accepted && `${words.accepted}: ${accepted}`,
      worded.fix && `${words.fix}: ${worded.fix}`,
      replay && `${words.replay}: ${replay}`,
    ],
    "\n",
  );
}

export function fieldName(path: string, words: Words): string {
  return path.slice(1) || words.wholeArguments;
}

/** "limit filled: 20 (server, useDefaults)" */
export function changeText(change: Change, words: Words): string {
  const { before = change.types?.before, after = change.types?.after } = change;
  const values = joined([before && clip(before, 80), after && clip(after, 80)], " → ");
  const what = joined([`${fieldName(change.path, words)} ${words.change[change.kind]}`, values], ": ");
  return `${what} (${joined([words.layerName(change.layer), change.cause, change.inferred && words.inferred(change.inferred.sameAs)], ", ")})`;
}

/** How the sample travelled, and what the schema says of it. */
export function circumstances(trace: Trace, words: Words): string[] {
  const validity = trace.valid ? (trace.formatValid === false ? "format" : "valid") : "invalid";
  return unique([
    trace.via === DIRECT ? undefined : words.via(trace.via),
    trace.principal && words.as(trace.principal),
    trace.mode && words.modeName[trace.mode],
    trace.valid === undefined ? undefined : words.validity[validity],
    trace.attested ? words.attested : undefined,
  ]);
}
