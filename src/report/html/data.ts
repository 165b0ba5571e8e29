import { printable } from "../../common/printable.js";
import type { PageContext } from "./context.js";
import { traceView } from "./traces.js";
import type { PageData } from "./view.js";

/** The JSON text of the page's `PageData`, in pieces. */
export function* pageData(matrix: PageData["matrix"], context: PageContext): Iterable<string> {
  const { run, selections, replaying } = context;
  const pools = { heads: new Map<string, number>(), stages: new Map<string, number>() };
  yield `{"selections":${dataText(selections)},"replaying":${dataText(replaying)},"matrix":${dataText(matrix)},"traces":[`;
  for (const [index, trace] of run.traces.entries()) {
    const { sample, stages, ...head } = traceView(trace, context);
    const packed = [
      sample,
      placeIn(pools.heads, head),
      ...stages.map((stage) => placeIn(pools.stages, stage)),
    ];
    yield `${index ? "," : ""}\n${dataText(packed)}`;
  }
  for (const [name, pool] of Object.entries(pools)) {
    yield `],"${name}":[`;
    for (const [text, index] of pool) yield `${index ? "," : ""}\n${text}`;
  }
  yield "]}";
}

function placeIn(pool: Map<string, number>, value: unknown): number {
  const text = dataText(value);
  const index = pool.get(text) ?? pool.size;
  pool.set(text, index);
  return index;
}

/** With no "<" in it, nothing can end the element around it. */
function dataText(value: unknown): string {
  return printable(JSON.stringify(value)).replaceAll("<", "\\u003c");
}
