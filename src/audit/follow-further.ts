// A second round for the fields that changed nothing. Its calls only complete `fields`, and no rule judges them.
import { groupBy } from "../common/group.js";
import { lastKey, parentPointer } from "../json/pointer.js";
import type { FieldUse } from "../run/uses.js";
import { withCompanions } from "../samples/companions.js";
import type { Sample } from "../samples/types.js";
import { type Sending, sendSamples } from "../server/send.js";
import { type TraceContext, tracesOf } from "../trace/traces.js";
import { type WithUses, withUses } from "../trace/uses/with-uses.js";

type Tools = WithUses["tools"];

const changedNothing = ({ path, reason }: FieldUse) => reason === "no-change" && parentPointer(path) === "";

export async function followFurther(
  tools: Tools,
  samples: Sample[],
  sending: Sending,
  context: TraceContext,
): Promise<Tools> {
  const confined = samples.filter(
    (each) => each.origin === "generated" && sending.modes.ofSample(each) === "sandbox",
  );
  const more = [...groupBy(confined, ({ tool }) => tool)].flatMap(([tool, own]) => {
    const keys = (tools.get(tool)?.fields ?? []).filter(changedNothing).map(({ path }) => lastKey(path));
    const reference = context.targets.get(tool)?.reference;
    return keys.length > 0 && reference ? withCompanions(keys, own, reference) : [];
  });
  if (more.length === 0) return tools;

  const { observations } = await sendSamples(more, { ...sending, onProgress: undefined });
  const traces = tracesOf({ samples: more, atServer: observations }, context);
  const second = withUses(traces, observations, context.targets).tools;
  return new Map(
    [...tools].map(([name, first]) => {
      const seen = new Map(second.get(name)?.fields?.map((field) => [field.path, field]));
      const fields = first.fields?.map((field): FieldUse => {
        const { use, place } = seen.get(field.path) ?? field;
        return changedNothing(field) && (use === "forwarded" || use === "influences")
          ? { path: field.path, use, place }
          : field;
      });
      return [name, { ...first, fields }];
    }),
  );
}
