// The argument table: for each field of a tool, what telling values became, and where it goes.
import { groupBy } from "../common/group.js";
import { parentPointer, valueAt } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { isObject, type Json } from "../json/value.js";
import { DIRECT, type Finding, type Run, type Tool, type Trace } from "../run/types.js";
import type { FieldUse } from "../run/uses.js";
import { receivedValue, sentValue } from "../run/values.js";
import { callsServer } from "../run/verdict.js";
import { BASE_SCENARIO } from "../samples/types.js";
import { defaultOf, fieldAt } from "../schema/fields.js";
import { Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { useAt } from "../trace/uses/in-use.js";
import { clip } from "./excerpt.js";
import { joined } from "./lists.js";
import type { Words } from "./options.js";
import { type Cell, OUTCOME_TONES, type Table } from "./tables.js";

const LONGEST_VALUE = 24;
const LARGE = ["between-bounds", "large", "seven-digits", "at-maximum"];
const BLANK: Cell = { text: "–", tone: "quiet" };

/** One field, with the direct traces that vary it and the findings on it. */
interface Row {
  field: FieldUse;
  traces: Trace[];
  /** The trace that has the field's parent, and so may be the one that leaves the field out. */
  parent: Trace | undefined;
  findings: Finding[];
}

/** A table for each tool that has fields. A column with nothing in it is left out. */
export function* argumentTables(run: Run, words: Words): Iterable<Table> {
  const traces = groupBy(
    run.traces.filter(({ via }) => via === DIRECT),
    ({ tool }) => tool,
  );
  const findings = groupBy(run.findings, ({ tool, path }) => `${tool}\n${path}`);
  for (const tool of run.tools) {
    const byPath = groupBy(traces.get(tool.name) ?? [], ({ path }) => path);
    const rows = namedFields(tool).map(
      (field): Row => ({
        field,
        traces: byPath.get(field.path) ?? [],
        parent: byPath
          .get(parentPointer(field.path))
          ?.find(({ scenario }) => scenario === BASE_SCENARIO || scenario === "valid"),
        findings: findings.get(`${tool.name}\n${field.path}`) ?? [],
      }),
    );
    if (rows.length > 0) yield tableOf(tool, rows, words);
  }
}

/** "41 of 44 fields followed to their use", for the verdict line. */
export function depthOf(run: Run, words: Words): string | undefined {
  const { followed, fields } = fieldCounts(run);
  if (!callsServer(run) || fields === 0) return undefined;
  if (run.tools.every(({ mode }) => mode === "dry-run" || mode === "skipped"))
    return words.arguments.noInside;
  return words.arguments.followed(followed, fields);
}

export function fieldCounts(run: Run): { followed: number; fields: number } {
  const fields = run.tools.flatMap(namedFields);
  return { followed: fields.filter(({ use }) => use !== "not-seen").length, fields: fields.length };
}

/** A list's row speaks for its items. */
function namedFields({ fields = [] }: Tool): FieldUse[] {
  return fields.filter(({ path }) => !/.\/\d+$/.test(path));
}

function tableOf(tool: Tool, rows: Row[], words: Words): Table {
  const own = words.arguments;
  const shapes = new Shapes(tool.inputSchema as Schema);
  const sending = (value: Json) => (row: Row) =>
    cellOf(
      row.traces.find((trace) => sentAt(trace, row) === value),
      row,
      words,
    );
  const columns: [string, (row: Row) => Cell][] = [
    [own.field, ({ field }) => ({ text: field.path.slice(1), code: true })],
    [own.advertised, (row) => advertised(row, shapes, words)],
    [own.leftOut, (row) => leftOut(row, words)],
    ["null", sending(null)],
    ['""', sending("")],
    ["0", sending(0)],
    [own.largest, (row) => largest(row, words)],
    [own.goesTo, (row) => destination(row, words)],
  ];
  const filled = columns
    .map(([head, cell]) => ({ head, cells: rows.map(cell) }))
    .filter(({ cells }) => cells.some((cell) => cell !== BLANK));
  return {
    title: own.titleOf(tool.name),
    head: filled.map(({ head }) => head),
    rows: rows.map((_, index) => filled.map(({ cells }) => cells[index] as Cell)),
  };
}

const sentAt = (trace: Trace, { field }: Row) => valueAt(sentValue(trace.made), field.path);
const valueCell = (text: string): Cell => ({ text: clip(text, LONGEST_VALUE), code: true });

function advertised({ field }: Row, shapes: Shapes, words: Words): Cell {
  const { shapes: own, required } = fieldAt(shapes, field.path, undefined);
  const value = defaultOf(own);
  if (required) return { text: words.arguments.required };
  return value === undefined ? BLANK : valueCell(stringifyExact(value));
}

function leftOut(row: Row, words: Words): Cell {
  const lacks = (trace: Trace | undefined) =>
    trace !== undefined &&
    sentAt(trace, row) === undefined &&
    isObject(valueAt(sentValue(trace.made), parentPointer(row.field.path)));
  const trace = [row.parent, ...row.traces].find(lacks);
  const { whenMissing } = row.field;
  return trace === undefined && whenMissing !== undefined
    ? valueCell(whenMissing)
    : cellOf(trace, row, words);
}

/** The largest valid number, and what it became. */
function largest(row: Row, words: Words): Cell {
  const numbers = row.traces.filter((trace) => trace.valid && LARGE.includes(trace.scenario ?? ""));
  const [trace] = numbers.toSorted((a, b) => Number(sentAt(b, row)) - Number(sentAt(a, row)));
  const cell = cellOf(trace, row, words);
  const sent = trace && String(sentAt(trace, row));
  return cell === BLANK || cell.text === sent ? cell : { ...cell, text: `${sent} → ${cell.text}` };
}

/** The deepest that was seen of the value: at its place, or else at the handler's entry. */
function cellOf(trace: Trace | undefined, { field, findings }: Row, words: Words): Cell {
  if (trace === undefined || trace.outcome === "skipped") return BLANK;
  const { outcome, received, sample } = trace;
  if (outcome !== "handled") return { text: words.outcome[outcome], tone: OUTCOME_TONES[outcome] };
  const isFault = findings.some(({ samples, severity }) => severity !== "note" && samples.includes(sample));
  const tone = isFault ? "bad" : undefined;
  const { place, value } = useAt(trace, field.path) ?? {};
  if (value !== undefined) return { ...valueCell(value), tone };
  if (place !== undefined) return { text: words.arguments.nothing, tone: tone ?? "quiet" };
  if (received === undefined) return { text: words.outcome.handled, tone };
  const atEntry = valueAt(receivedValue(received), field.path);
  return atEntry === undefined ? BLANK : { ...valueCell(stringifyExact(atEntry)), tone };
}

function destination({ field, findings }: Row, { arguments: own }: Words): Cell {
  const { use, place, reason = "not-run" } = field;
  if (use === "not-seen") return { text: own.notSeen(own.reasons[reason] ?? reason), tone: "quiet" };
  if (use === "ignored") return { text: own.ignored, tone: "bad" };
  const isUnescaped = findings.some(({ rule }) => rule === "value-unescaped");
  const text = joined(
    [use === "forwarded" && place ? own.placeName(place) : own.changes(place), isUnescaped && own.unescaped],
    ", ",
  );
  return { text, tone: isUnescaped ? "bad" : undefined };
}
