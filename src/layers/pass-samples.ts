import { groupBy } from "../common/group.js";
import type { Target, Targets } from "../mcp/targets.js";
import type { Layer } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import type { Layers } from "./layers.js";
import type { Passage, ReadyLayer } from "./passage.js";

/** What was seen of one sample at a validator or host. It never changes. */
export interface LayerObservation {
  readonly sample: Sample;
  readonly layer: Layer;
  readonly passage: Passage;
  readonly causeOf: ReadyLayer["causeOf"];
}

export async function passSamples(layers: Layers, samples: Sample[], targets: Targets) {
  const groups = [...groupBy(samples, (sample) => sample.tool)];
  const results = await layers.pass(
    groups.map(([name, own]) => ({
      tool: (targets.get(name) as Target).listed,
      texts: own.map(({ text }) => text),
    })),
  );
  const observations = results.flatMap(({ layer, passages }, layerIndex) =>
    groups.flatMap(([, own], group) =>
      own.map((sample, index): LayerObservation => {
        const passage = passages[group]?.[index] as Passage;
        return { sample, layer, passage, causeOf: layers.each[layerIndex]?.causeOf };
      }),
    ),
  );
  return { layers: results.map((result) => result.layer), observations };
}
