import { dirname, resolve } from "node:path";
import { InputError } from "../run/errors.js";
import { ajvLayer } from "./ajv.js";
import { hostLayer } from "./hosts/host.js";
import { type LocateOptions, locate, wantedBy } from "./locate.js";
import type { LayerSpec, ValidatorSpec } from "./names.js";
import type { ReadyLayer } from "./passage.js";

/** Finds, or installs, what a layer needs. */
export async function readyLayer(spec: LayerSpec, options: LocateOptions): Promise<ReadyLayer> {
  if (spec.kind === "validator") return ajvLayer(spec, await ajvFolder(spec, options));
  const { id } = spec;
  if (spec.kind === "adapter") {
    const file = resolve(options.cwd, id);
    options.onMessage?.(`Running the adapter ${file}`);
    return hostLayer({ id, adapter: { file }, folder: dirname(file), packages: [], options: {} });
  }
  const wanted = wantedBy(spec);
  const folder = await locate(wanted, options);
  const packages = Object.keys(wanted.packages);
  return hostLayer({ id, adapter: { name: spec.name }, folder, packages, options: spec.options });
}

async function ajvFolder(
  { id, version }: ValidatorSpec,
  options: LocateOptions,
): Promise<string | undefined> {
  if (version === undefined) return undefined;
  if (Number.parseInt(version, 10) < 8) throw new InputError(`The layer ${id} needs Ajv 8 or later.`);
  return locate({ name: "ajv", packages: { ajv: "8" }, version }, options);
}
