import { InputError } from "../common/errors.js";
import { didYouMean } from "../json/nearest.js";
import { getOwn, type JsonObject } from "../json/value.js";
import { HOSTS, type HostName, type KnownHost } from "./hosts/catalog.js";

/** A layer as the user named it: `NAME[:OPTION+…][@VERSION]`, or an adapter's path. */
export type LayerSpec = ValidatorSpec | HostSpec | AdapterSpec;

export interface ValidatorSpec {
  kind: "validator";
  id: string;
  version?: string;
  options: AjvOptions;
}

export interface HostSpec {
  kind: "host";
  id: string;
  name: HostName;
  version?: string;
  options: JsonObject;
}

export interface AdapterSpec {
  kind: "adapter";
  id: string;
}

export type AjvOptions = { useDefaults: boolean | "empty"; coerceTypes: boolean; removeAdditional: boolean };

const NO_CORRECTION: AjvOptions = { useDefaults: false, coerceTypes: false, removeAdditional: false };

const AJV_OPTIONS: Record<string, Partial<AjvOptions>> = {
  defaults: { useDefaults: true },
  empty: { useDefaults: "empty" },
  coerce: { coerceTypes: true },
  strip: { removeAdditional: true },
};

const ADAPTER_PATH = /^\.{0,2}[\\/]|\.[cm]?[jt]s$/;
/** A version, its start or a tag: nothing that npm would read as a URL or a folder. */
const VERSION = /^(?:\d+(?:\.\d+){0,2}(?:-[\w.-]+)?|[a-z][a-z\d-]*)$/;

const withOptions = (name: string, options = {}) => [
  name,
  ...Object.keys(options).map((o) => `${name}:${o}`),
];

const LAYER_NAMES = [
  ...withOptions("ajv", AJV_OPTIONS),
  ...Object.entries<KnownHost>(HOSTS).flatMap(([name, host]) => withOptions(name, host.variants)),
];

export function parseLayer(id: string): LayerSpec {
  if (ADAPTER_PATH.test(id)) return { kind: "adapter", id };
  const version = /(?<=.@)[^:]*/.exec(id)?.[0];
  const bare = version === undefined ? id : id.replace(`@${version}`, "");
  const [name = "", ...words] = bare.split(/[:+]/);
  const host = getOwn<KnownHost>(HOSTS, name);
  if (host === undefined && name !== "ajv") {
    throw new InputError(
      `There is no layer ${JSON.stringify(id)}.${didYouMean(bare, LAYER_NAMES) || didYouMean(name, LAYER_NAMES)}\n` +
        `The layers are ${LAYER_NAMES.join(", ")}, or the path of your own adapter.`,
    );
  }
  if (version !== undefined && !VERSION.test(version)) {
    throw new InputError(
      `The layer ${JSON.stringify(id)} needs a version such as 1.2.3 or latest after "@".`,
    );
  }
  if (host) {
    return { kind: "host", id, name: name as HostName, version, options: chosen(name, words, host.variants) };
  }
  if (words.includes("defaults") && words.includes("empty")) {
    throw new InputError(`In ${JSON.stringify(id)}, keep "defaults" or "empty": both set useDefaults.`);
  }
  return {
    kind: "validator",
    id,
    version,
    options: { ...NO_CORRECTION, ...chosen(name, words, AJV_OPTIONS) },
  };
}

function chosen<T extends object>(name: string, words: string[], known: Record<string, T> = {}): T {
  const settings = words.map((word) => {
    const setting = getOwn(known, word);
    if (setting) return setting;
    const names = Object.keys(known);
    const offer = names.length === 0 ? "It takes none." : `It takes ${names.join(", ")}.`;
    throw new InputError(
      `The layer ${name} has no option ${JSON.stringify(word)}.${didYouMean(word, names)} ${offer}`,
    );
  });
  return Object.assign({}, ...settings);
}
