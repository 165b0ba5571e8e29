import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../common/errors.js";
import { groupBy } from "../common/group.js";
import { having, listOf, mapOf, newerFormat, TEXT } from "../files/formats.js";
import { parseJsonTree } from "../files/json.js";
import { withLock } from "../files/lock.js";
import { BASELINE_FILE } from "../files/names.js";
import { readText } from "../files/read.js";
import { writeWhole } from "../files/write.js";
import { appendPointer } from "../json/pointer.js";
import { exactValue, stringifyExact } from "../json/text.js";
import { isObject, isTooDeep, type Json, type JsonObject, MAX_DEPTH } from "../json/value.js";
import { compileValidator, type Validator } from "../schema/validator.js";
import { BASELINE_VERSION, type Baseline, type RecordedTrace, traceKey } from "./baseline.js";
import { withForwardSlashes } from "./portable.js";

const SHAPE = having({
  formatVersion: { const: BASELINE_VERSION },
  layers: listOf(
    having({
      id: TEXT,
      versions: mapOf(TEXT),
      protocol: TEXT,
      options: { anyOf: [mapOf(true), { const: "unknown" }] },
    }),
  ),
  tools: mapOf(true),
});

const TRACE = having(
  { sample: TEXT, outcome: TEXT },
  {
    via: TEXT,
    correctedBy: listOf(TEXT),
    correctedIn: listOf(TEXT),
    uses: mapOf(having({}, { place: TEXT })),
    actions: listOf(TEXT),
    sameThrough: listOf(TEXT),
  },
);
const TOOL = having({ inputSchema: true, traces: listOf(TRACE) }, { description: TEXT });

export function baselinePath(contractFile: string): string {
  return join(dirname(contractFile), BASELINE_FILE);
}

/** Undefined where none has been recorded. */
export function readBaseline(path: string): Baseline | undefined {
  if (!existsSync(path)) return undefined;
  const source = readText(path);
  const remedy = "Restore it, or delete it and run with --update-baseline.";
  if (/^<{7} /m.test(source)) throw new InputError(`${path} contains a merge conflict. ${remedy}`);
  const value = exactValue(parseJsonTree(path, source), source);
  if (isTooDeep(value, 2 * MAX_DEPTH)) throw new InputError(`${path} is nested too deeply to read.`);
  const newer = isObject(value) && newerFormat(value.formatVersion, BASELINE_VERSION);
  if (newer) throw new InputError(`${path}: ${newer}`);
  const check = (validator: Validator, part: Json, at: string) => {
    if (validator.accepts(part)) return;
    const [issue] = validator.issues(part);
    throw new InputError(
      `${path} is not a baseline: ${at + (issue?.path ?? "") || "it"} ${issue?.message}. ${remedy}`,
    );
  };
  check(compileValidator(SHAPE), value, "");
  // argproof 0.1 kept the backslashes of a Windows path.
  const baseline = withForwardSlashes(value) as unknown as Baseline;
  // A validator that is used many times compiles itself.
  const toolValidator = compileValidator(TOOL);
  for (const [name, tool] of Object.entries(baseline.tools)) {
    check(toolValidator, asJson(tool), appendPointer("/tools", name));
    tool.traces = unfolded(tool.traces);
  }
  return baseline;
}

export function writeBaseline(path: string, baseline: Baseline): void {
  writeWhole(path, baselineText(baseline));
}

/** Reads the file anew, since another run may have updated other tools in it since this one began. */
export function updateBaselineFile(path: string, update: (old: Baseline | undefined) => Baseline): void {
  withLock(path, () => writeBaseline(path, update(readBaseline(path))));
}

/** Sorted, with one trace to a line, so that a review shows just what moved. */
function* baselineText({ formatVersion, layers, tools }: Baseline): Iterable<string> {
  const lines = (items: object[], indent: string) =>
    `[${items.map((item) => `\n${indent}  ${oneLine(item)}`)}\n${indent}]`;
  yield `{\n  "formatVersion": ${formatVersion},\n`;
  yield `  "layers": ${lines(
    sortedBy(layers, (layer) => layer.id),
    "  ",
  )},\n  "tools": {`;
  let separator = "";
  for (const [name, { traces, ...setup }] of sortedBy(Object.entries(tools), ([key]) => key)) {
    const head = JSON.stringify(sortedKeys(asJson(setup)), asDouble, 2).slice(0, -"\n}".length);
    yield `${separator}\n    ${JSON.stringify(name)}: ${head.replaceAll("\n", "\n    ")},`;
    yield `\n      "traces": ${lines(folded(sortedBy(traces, traceKey)), "      ")}\n    }`;
    separator = ",";
  }
  yield "\n  }\n}\n";
}

type Line = RecordedTrace & { sameThrough?: string[] };

/** A layer through which a sample does what it does directly is only named, on the direct line. */
function folded(traces: RecordedTrace[]): Line[] {
  return [...groupBy(traces, (trace) => trace.sample).values()].flatMap((ofSample) => {
    const direct = ofSample.find((trace) => trace.via === undefined);
    if (direct === undefined) return ofSample;
    const others = ofSample.filter((trace) => trace !== direct);
    const text = oneLine(direct);
    const alike = others.filter((trace) => oneLine({ ...trace, via: undefined }) === text);
    const sameThrough = alike.length > 0 ? alike.map(({ via }) => via as string) : undefined;
    return [{ ...direct, sameThrough }, ...others.filter((trace) => !alike.includes(trace))];
  });
}

function unfolded(lines: Line[]): RecordedTrace[] {
  return lines.flatMap((line) => {
    const { sample, made, outcome, received, correctedBy, correctedIn, uses, actions } = line;
    const seen = { made, outcome, received, correctedBy, correctedIn, uses, actions };
    return [line.via, ...(line.sameThrough ?? [])].map((via) => ({ sample, via, ...seen }));
  });
}

const asJson = (value: object) => value as JsonObject;
const asDouble = (_: string, value: unknown) => (typeof value === "bigint" ? Number(value) : value);

/** The record's own keys keep their order, which reads from sample to outcome. */
function oneLine(record: object): string {
  const members = Object.entries(asJson(record))
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}: ${stringifyExact(sortedKeys(value))}`);
  return `{ ${members.join(", ")} }`;
}

function sortedKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(sortedKeys);
  if (!isObject(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(
    sortedBy(members, ([key]) => key).map(([key, member]) => [key, sortedKeys(member)]),
  );
}

/** By code unit, since a locale's order differs between machines. */
function sortedBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  return items.toSorted((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
}
