import { groupBy } from "../common/group.js";
import { differences } from "../json/changes.js";
import { valueAt } from "../json/pointer.js";
import { stringifyExact, tryParseExact } from "../json/text.js";
import type { Json } from "../json/value.js";
import { DIRECT, type Run, type Trace } from "../run/types.js";
import { receivedValue } from "../run/values.js";
import { type Behaviour, behaviourDifference, behavioursIn } from "../trace/behaviour.js";
import { clip } from "./excerpt.js";
import { someOf, unique } from "./lists.js";
import type { Words } from "./options.js";
import { fieldName } from "./stages.js";
import { type Cell, OUTCOME_TONES, type Table } from "./tables.js";

export interface Matrix extends Table {
  /** How many of the first rows differ between layers. */
  differing: number;
}

/** What each layer made of each sample, differing rows first. Undefined where no layer was swapped in. */
export function matrixOf(run: Run, words: Words): Matrix | undefined {
  const columns = unique(run.traces.map((trace) => trace.via));
  if (columns.every((via) => via === DIRECT)) return undefined;
  const behaviourOf = behavioursIn(run);
  const rows = [...groupBy(run.traces, (trace) => trace.sample)].map(([sample, traces]) => ({
    differs: disagree(traces, behaviourOf),
    cells: [
      { text: sample, code: true },
      ...columns.map((via) =>
        cellOf(
          traces.find((trace) => trace.via === via),
          words,
        ),
      ),
    ],
  }));
  const differing = rows.filter((row) => row.differs).length;
  return {
    title: words.matrix.title(differing, rows.length),
    head: [words.sample, ...columns.map(words.layerName)],
    rows: rows.sort((a, b) => Number(b.differs) - Number(a.differs)).map((row) => row.cells),
    differing,
  };
}

const argumentsIn = (text: string | undefined) => (text === undefined ? {} : tryParseExact(text));

/** The last that was seen of the arguments of a sample that got through. */
function finalArguments({ received, sent, made }: Trace): Json | undefined {
  return received === undefined ? argumentsIn(sent ?? made) : receivedValue(received);
}

/** A cell shows the outcome and the final arguments, so those are what make a row differ. */
function disagree(traces: Trace[], behaviourOf: (trace: Trace) => Behaviour): boolean {
  const seen = traces.map((trace) => {
    // With no server after a host, the wire is where the arguments end.
    const ended = trace.evidence === "wire" ? { ...trace, received: trace.sent ?? "{}" } : trace;
    return { ...behaviourOf(ended), correctedBy: undefined };
  });
  return seen.some((a, index) => seen.slice(index + 1).some((b) => behaviourDifference(a, b)));
}

function cellOf(trace: Trace | undefined, words: Words): Cell {
  if (trace === undefined) return { text: "-" };
  if (trace.outcome !== "handled")
    return { text: words.outcome[trace.outcome], tone: OUTCOME_TONES[trace.outcome] };
  const [made, final] = [argumentsIn(trace.made), finalArguments(trace)];
  if (final === undefined) return { text: words.outcome.handled };
  if (made === undefined) return { text: clip(stringifyExact(final), 40), tone: "warn", code: true };
  const changed = differences(made, final).map(({ path }) => {
    const value = valueAt(final, path);
    const name = fieldName(path, words);
    return value === undefined ? words.matrix.dropped(name) : `${name}=${clip(stringifyExact(value), 24)}`;
  });
  if (changed.length > 0) return { text: someOf(changed, 2, words), tone: "warn", code: true };
  // With the reply as the only evidence, nobody saw that the arguments stayed the same.
  const seen = trace.received !== undefined || trace.evidence === "wire";
  return { text: seen ? words.matrix.unchanged : words.outcome.handled };
}
