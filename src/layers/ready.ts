import { InputError } from "../run/errors.js";
import { ajvLayer } from "./ajv.js";
import { checkPresent, type LocateOptions, locate } from "./locate.js";
import type { LayerSpec, ValidatorSpec } from "./names.js";
import type { ReadyLayer } from "./passage.js";

/** Finds, or installs, what a layer needs. */
export async function readyLayer(spec: LayerSpec, options: LocateOptions): Promise<ReadyLayer> {
  checkPresent(spec, options);
  if (spec.kind === "validator") return ajvLayer(spec, await ajvFolder(spec, options));
  throw new InputError(`The host ${spec.id} can't be run yet.`);
}

async function ajvFolder(
  { id, version }: ValidatorSpec,
  options: LocateOptions,
): Promise<string | undefined> {
  if (version === undefined) return undefined;
  if (Number.parseInt(version, 10) < 8) throw new InputError(`The layer ${id} needs Ajv 8 or later.`);
  return locate({ name: "ajv", packages: { ajv: "8" }, version }, options);
}
