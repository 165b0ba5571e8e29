import { splitPointer, toPointer } from "../json/pointer.js";
import { isKey, nodeText, parseExact, replaceNodes, stringifyExact, tryParseExact } from "../json/text.js";
import { type Json, mapValues } from "../json/value.js";
import type { Finding, Notice, Run, Trace } from "../run/types.js";
import { fieldAt } from "../schema/fields.js";
import type { Reference } from "../schema/reference.js";
import { walkSchema } from "../schema/walk.js";
import { Masker } from "./masker.js";
import { MASK, MASKED_JSON } from "./secrets.js";

const LONGEST_DETAIL = 1000;
/** One step of a pointer into a schema: to a named field, to any member, or to a branch of the same field. */
const SCHEMA_STEP = /\/properties(\/[^/]*)|\/(items|additionalProperties)|\/(?:any|one|all)Of\/\d+/g;

/** Says whether the place `path` in `value` is sensitive. */
export type Sensitivity = (path: string, value: Json | undefined) => boolean;

const isMarked = (shape: { writeOnly?: boolean; format?: string }) =>
  shape.writeOnly === true || shape.format === "password";

/** Undefined where the tool has no sensitive field. A `*` in a pointer stands for any key or index. */
export function sensitivityOf(reference: Reference | undefined, pointers: string[]): Sensitivity | undefined {
  let hasMarks = false;
  walkSchema(reference?.schema, (node) => {
    hasMarks ||= isMarked(node);
  });
  if (!hasMarks && pointers.length === 0) return undefined;
  const listed = pointers.map(splitPointer);
  return (path, value) => {
    const keys = splitPointer(path);
    if (
      listed.some(
        (wanted) =>
          wanted.length <= keys.length && wanted.every((key, index) => key === "*" || key === keys[index]),
      )
    )
      return true;
    if (!hasMarks || reference === undefined) return false;
    return keys.some((_, index) =>
      fieldAt(reference.shapes, toPointer(keys.slice(0, index + 1)), value).shapes.some(isMarked),
    );
  };
}

/** Masks a judged run in place: secrets wherever they turn up, and the values of sensitive fields. */
export function maskRun(
  run: Run,
  secrets: Masker,
  sensitivities: Map<string, Sensitivity | undefined>,
): void {
  /** For each sample with sensitive values: what masks them in a finding's words. */
  const ownSecrets = new Map<string, Masker>();
  /** By their values, which most samples share. */
  const maskers = new Map<string, Masker>();
  for (const trace of run.traces) {
    const isSensitive = sensitivities.get(trace.tool);
    const hidden = isSensitive && [...new Set(hideFields(trace, isSensitive))];
    if (hidden?.length) {
      const own = maskers.get(hidden.join("\0")) ?? new Masker(hidden);
      maskers.set(hidden.join("\0"), own);
      ownSecrets.set(trace.sample, own);
      maskTrace(trace, own, { keys: false });
    }
    if (secrets.isEmpty) continue;
    maskTrace(trace, secrets);
    for (const change of trace.changes) change.path = secrets.name(change.path);
    trace.sample = secrets.name(trace.sample);
  }
  /** A server's last words may hold what any earlier call was given. */
  const maskAll = <T>(value: T) =>
    [...maskers.values(), secrets].reduce((masked, masker) => masker.deep(masked), value);
  const maskNotices = (notices: Notice[]) =>
    notices.map((each) => (each.facts?.detail === undefined ? secrets.deep(each) : maskAll(each)));
  for (const trace of run.traces) {
    if (trace.outcome === "crashed") trace.detail = maskAll(trace.detail);
    if (trace.detail && trace.detail.length > LONGEST_DETAIL)
      trace.detail = `${trace.detail.slice(0, LONGEST_DETAIL)}…`;
  }
  for (const finding of run.findings) {
    const isSensitive = finding.path && sensitivities.get(finding.tool ?? "")?.(finding.path, undefined);
    finding.facts &&= maskFacts(finding, Boolean(isSensitive), ownSecrets.get(finding.samples[0] ?? ""));
    finding.facts &&= secrets.deep(finding.facts);
    finding.path &&= secrets.name(finding.path);
    finding.samples = secrets.deep(finding.samples, true);
  }
  for (const each of run.contract?.cases ?? []) {
    const isSensitive = sensitivities.get(each.tool);
    each.receive &&= secrets.json(isSensitive ? hideIn(each.receive, "", isSensitive, []) : each.receive);
  }
  for (const tool of run.tools) {
    tool.description &&= secrets.text(tool.description);
    tool.inputSchema = secrets.deep(tool.inputSchema);
    const isSensitive = sensitivities.get(tool.name);
    if (isSensitive) tool.inputSchema = withoutSensitiveValues(tool.inputSchema, isSensitive);
    tool.notices &&= maskNotices(tool.notices);
  }
  for (const layer of run.layers) layer.shownSchemas &&= secrets.deep(layer.shownSchemas);
  run.source = secrets.deep(run.source);
  run.notices &&= maskNotices(run.notices);
}

/** A password's default is often read from the server's own settings. */
function withoutSensitiveValues(schema: Json, isSensitive: Sensitivity): Json {
  const copy = structuredClone(schema);
  walkSchema(copy, (node, at) => {
    const path = at.replace(SCHEMA_STEP, (_, key, items) => key ?? (items ? "/0" : ""));
    const hide = (value: Json) =>
      parseExact(hideIn(stringifyExact(value), path, isMarked(node) ? () => true : isSensitive, []));
    if (node.default !== undefined) node.default = hide(node.default);
    if (Array.isArray(node.examples)) node.examples = node.examples.map(hide);
  });
  return copy;
}

/** The facts that hold a field's value. */
const VALUE_FACTS = new Set(["before", "after", "value", "default", "expected", "received"]);

function maskFacts({ facts = {} }: Finding, isSensitive: boolean, own: Masker | undefined) {
  return mapValues(facts, (fact, name) =>
    isSensitive && VALUE_FACTS.has(name) ? MASKED_JSON : (own?.text(fact) ?? fact),
  );
}

function maskTrace(trace: Trace, masker: Masker, options?: { keys: boolean }): void {
  mapValueTexts(trace, (text) => masker.json(text, options));
  trace.detail &&= masker.text(trace.detail);
  trace.effects &&= masker.deep(trace.effects);
}

/** Masks the sensitive fields of a trace, and returns what they held. */
function hideFields(trace: Trace, isSensitive: Sensitivity): string[] {
  const hidden: string[] = [];
  mapValueTexts(trace, (text, path) => hideIn(text, path, isSensitive, hidden));
  return hidden;
}

/** `text` is the value at `at`. Null, "" and the absence of a key tell no secret, and are what the audit is about. */
function hideIn(text: string, at: string, isSensitive: Sensitivity, hidden: string[]): string {
  const whole = at === "" ? tryParseExact(text) : undefined;
  const masked = replaceNodes(
    text,
    (node, path) => {
      if (
        node.children ||
        isKey(node) ||
        node.value === null ||
        node.value === "" ||
        !isSensitive(path, whole)
      )
        return undefined;
      hidden.push(node.type === "string" ? node.value : nodeText(node, text));
      return MASKED_JSON;
    },
    at,
  );
  // Text that is not JSON has no fields to tell apart.
  return masked ?? (text === "" ? text : MASK);
}

function mapValueTexts(trace: Trace, map: (text: string, path: string) => string): void {
  for (const key of ["made", "sent", "received"] as const) trace[key] &&= map(trace[key], "");
  for (const step of trace.steps) step.value &&= map(step.value, "");
  for (const change of trace.changes) {
    change.before &&= map(change.before, change.path);
    change.after &&= map(change.after, change.path);
  }
}
