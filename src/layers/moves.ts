import { stringifyExact } from "../json/text.js";
import { getOwn, type Json, sameValue } from "../json/value.js";
import type { Layer } from "../run/types.js";

/** One thing about a layer that differs between two runs. A side that lacks it has no text. */
export interface LayerMove {
  layer: string;
  kind: "added" | "removed" | "version" | "protocol" | "option";
  /** The package or option. */
  name?: string;
  before?: string;
  after?: string;
}

type Setup = Pick<Layer, "id" | "versions" | "protocol" | "options">;

export function layerMoves(before: Setup[], after: Setup[]): LayerMove[] {
  const removed = before.filter((old) => !after.some((layer) => layer.id === old.id));
  return [
    ...after.flatMap((layer): LayerMove[] => {
      const old = before.find((each) => each.id === layer.id);
      return old ? movesWithin(old, layer) : [{ layer: layer.id, kind: "added" }];
    }),
    ...removed.map((layer): LayerMove => ({ layer: layer.id, kind: "removed" })),
  ];
}

function movesWithin(before: Setup, after: Setup): LayerMove[] {
  const text = (value: Json | undefined) =>
    value === undefined || typeof value === "string" ? value : stringifyExact(value);
  const moved = (kind: LayerMove["kind"], a: Record<string, Json>, b: Record<string, Json>) =>
    Object.keys({ ...a, ...b })
      .filter((name) => !sameValue(getOwn(a, name), getOwn(b, name)))
      .map((name) => ({
        layer: after.id,
        kind,
        name,
        before: text(getOwn(a, name)),
        after: text(getOwn(b, name)),
      }));
  const options =
    before.options === "unknown" || after.options === "unknown"
      ? moved("option", { options: before.options }, { options: after.options })
      : moved("option", before.options, after.options);
  return [
    ...moved("version", before.versions, after.versions),
    ...moved("protocol", { protocol: before.protocol }, { protocol: after.protocol }),
    ...options,
  ];
}

/** "server: zod 4.1.0 → 4.2.0", which reads the same in any language. */
export function moveText({ layer, kind, name, before = "–", after = "–" }: LayerMove): string {
  if (kind === "added" || kind === "removed") return `${kind === "added" ? "+" : "−"} ${layer}`;
  return `${layer}: ${name} ${before} → ${after}`;
}
