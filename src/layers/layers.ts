import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import { InputError } from "../common/errors.js";
import { ajvLayer } from "./ajv.js";
import { HostLayer } from "./hosts/host.js";
import { checkPresent, type LocateOptions, locate, wantedBy } from "./locate.js";
import { type LayerSpec, parseLayer, type ValidatorSpec } from "./names.js";
import type { Batch, LayerResult, ReadyLayer } from "./passage.js";

/** One layer for each core, so that none times out while it waits for the CPU. */
const AT_ONCE = availableParallelism();

/** The layers of one run. Close them when it ends. */
export class Layers {
  private constructor(
    readonly each: ReadyLayer[],
    readonly timeoutMs: number,
  ) {}

  /** Refuses a misspelled or absent layer before it installs any, and then starts the first hosts. */
  static async open(names: string[], options: LocateOptions & { timeoutMs: number }): Promise<Layers> {
    const specs = [...new Set(names)].map(parseLayer);
    for (const spec of specs) checkPresent(spec, options);
    const layers: ReadyLayer[] = [];
    for (const spec of specs) layers.push(await readyLayer(spec, options));
    for (const layer of layers.filter((each) => each.warmUp).slice(0, AT_ONCE)) layer.warmUp?.();
    return new Layers(layers, options.timeoutMs);
  }

  async pass(batches: Batch[]): Promise<LayerResult[]> {
    const results: LayerResult[] = [];
    const waiting = this.each.entries();
    const work = async () => {
      for (const [index, layer] of waiting) results[index] = await layer.pass(batches, this.timeoutMs);
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    return results;
  }

  async close(): Promise<void> {
    await Promise.all(this.each.map((layer) => layer.close?.()));
  }
}

/** Finds, or installs, what a layer needs. */
async function readyLayer(spec: LayerSpec, options: LocateOptions): Promise<ReadyLayer> {
  if (spec.kind === "validator") return ajvLayer(spec, await ajvFolder(spec, options));
  const { id } = spec;
  if (spec.kind === "adapter") {
    const file = resolve(options.cwd, id);
    options.onMessage?.(`Running the adapter ${file}`);
    return new HostLayer({ id, adapter: { file }, folder: dirname(file), packages: [], options: {} });
  }
  const wanted = wantedBy(spec);
  const folder = await locate(wanted, options);
  const packages = Object.keys(wanted.packages);
  return new HostLayer({ id, adapter: { name: spec.name }, folder, packages, options: spec.options });
}

async function ajvFolder(
  { id, version }: ValidatorSpec,
  options: LocateOptions,
): Promise<string | undefined> {
  if (version === undefined) return undefined;
  if (Number.parseInt(version, 10) < 8) throw new InputError(`The layer ${id} needs Ajv 8 or later.`);
  return locate({ name: "ajv", packages: { ajv: "8" }, version }, options);
}
