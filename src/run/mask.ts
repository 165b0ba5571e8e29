import { type Node, parseTree } from "jsonc-parser";
import { appendPointer, splitPointer, toPointer } from "../json/pointer.js";
import { nodeText, tryParseExact } from "../json/text.js";
import { isObject, type Json, mapValues } from "../json/value.js";
import { fieldAt } from "../schema/fields.js";
import type { Reference } from "../schema/reference.js";
import { walkSchema } from "../schema/walk.js";
import { isMaskable, MASK } from "./secrets.js";
import type { Finding, Run, Trace } from "./types.js";

const LONGEST_DETAIL = 1000;
const MASKED_JSON = JSON.stringify(MASK);

/** Says whether the place `path` in `value` is sensitive. */
export type Sensitivity = (path: string, value: Json | undefined) => boolean;

/** Replaces secrets in text, also as JSON, a URL or base64 would spell them. */
export class Masker {
  readonly #pattern: RegExp | undefined;

  constructor(secrets: Iterable<string>) {
    const spellings = [...new Set(secrets)].filter(isMaskable).flatMap((secret) => {
      const quoted = JSON.stringify(secret).slice(1, -1);
      const inUrl = new URLSearchParams({ "": secret }).toString().slice(1);
      const base64 = Buffer.from(secret).toString("base64").replace(/=+$/, "");
      return [
        secret,
        quoted,
        JSON.stringify(quoted).slice(1, -1),
        inUrl,
        encodeURIComponent(Buffer.from(secret).toString()),
        base64,
      ];
    });
    const alternatives = [...new Set(spellings)].sort((a, b) => b.length - a.length);
    if (alternatives.length === 0) return;
    this.#pattern = new RegExp(
      alternatives.map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
      "g",
    );
  }

  get isEmpty(): boolean {
    return this.#pattern === undefined;
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, MASK) : text;
  }

  /** JSON text stays JSON, and all but the secret stays as it was written. */
  json(text: string, { keys = true } = {}): string {
    if (this.text(text) === text && !text.includes("\\")) return text;
    return (
      replaceNodes(text, (node) => {
        const isKey = node.parent?.type === "property" && node.parent.children?.[0] === node;
        if (node.children || (isKey && !keys)) return undefined;
        const spelled = node.type === "string" ? node.value : nodeText(node, text);
        return this.text(spelled) === spelled ? undefined : JSON.stringify(this.text(spelled));
      }) ?? this.text(text)
    );
  }

  /** A copy of any part of a run, with each string masked. */
  deep<T>(value: T): T {
    if (this.isEmpty) return value;
    if (typeof value === "string") return this.text(value) as T;
    if (Array.isArray(value)) return value.map((item) => this.deep(item)) as T;
    return isObject(value) ? (mapValues(value, (member) => this.deep(member)) as T) : value;
  }
}

/** Undefined where the tool has no sensitive field. A `*` in a pointer stands for any key or index. */
export function sensitivityOf(reference: Reference | undefined, pointers: string[]): Sensitivity | undefined {
  const isMarked = (shape: { writeOnly?: boolean; format?: string }) =>
    shape.writeOnly === true || shape.format === "password";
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
  for (const trace of run.traces) {
    const isSensitive = sensitivities.get(trace.tool);
    if (isSensitive) {
      const own = new Masker(hideFields(trace, isSensitive));
      maskTrace(trace, own, { keys: false });
      if (!own.isEmpty) ownSecrets.set(trace.sample, own);
    }
    if (!secrets.isEmpty) maskTrace(trace, secrets, { keys: true });
    if (trace.detail && trace.detail.length > LONGEST_DETAIL)
      trace.detail = `${trace.detail.slice(0, LONGEST_DETAIL)}…`;
  }
  for (const finding of run.findings) {
    const isSensitive = finding.path && sensitivities.get(finding.tool ?? "")?.(finding.path, undefined);
    finding.facts &&= maskFacts(finding, Boolean(isSensitive), ownSecrets.get(finding.samples[0] ?? ""));
    finding.facts &&= secrets.deep(finding.facts);
  }
  for (const each of run.contract?.cases ?? []) {
    const isSensitive = sensitivities.get(each.tool);
    each.receive &&= secrets.json(isSensitive ? hideIn(each.receive, "", isSensitive, []) : each.receive);
  }
  for (const tool of run.tools) {
    const { description, inputSchema, notices } = tool;
    Object.assign(tool, secrets.deep({ description, inputSchema, notices }));
  }
  for (const layer of run.layers) layer.shownSchemas &&= secrets.deep(layer.shownSchemas);
  run.source = secrets.deep(run.source);
  run.notices &&= secrets.deep(run.notices);
}

/** The facts that hold a field's value. */
const VALUE_FACTS = new Set(["before", "after", "value", "default", "expected", "received"]);

function maskFacts({ facts = {} }: Finding, isSensitive: boolean, own: Masker | undefined) {
  return mapValues(facts, (fact, name) =>
    isSensitive && VALUE_FACTS.has(name) ? MASKED_JSON : (own?.text(fact) ?? fact),
  );
}

function maskTrace(trace: Trace, masker: Masker, options: { keys: boolean }): void {
  mapValueTexts(trace, (text) => masker.json(text, options));
  trace.detail &&= masker.text(trace.detail);
  if (trace.effects)
    trace.effects = trace.effects.map(({ kind, ...rest }) => ({ kind, ...masker.deep(rest) }));
  if (options.keys) for (const change of trace.changes) change.path = masker.text(change.path);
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
      const isKey = node.parent?.type === "property" && node.parent.children?.[0] === node;
      if (node.children || isKey || node.value === null || node.value === "" || !isSensitive(path, whole))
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

/** Swaps each node that `replace` has text for. Undefined where `text` is not JSON. */
function replaceNodes(
  text: string,
  replace: (node: Node, path: string) => string | undefined,
  at = "",
): string | undefined {
  if (tryParseExact(text) === undefined) return undefined;
  let result = "";
  let copied = 0;
  const visit = (node: Node, path: string) => {
    const replacement = replace(node, path);
    if (replacement !== undefined) {
      result += text.slice(copied, node.offset) + replacement;
      copied = node.offset + node.length;
    }
    node.children?.forEach((child, index) => {
      const key =
        node.type === "array" ? index : child.type === "property" ? child.children?.[0]?.value : undefined;
      visit(child, key === undefined ? path : appendPointer(path, key));
    });
  };
  visit(parseTree(text) as Node, at);
  return result + text.slice(copied);
}
