import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../common/errors.js";
import { HOSTS, TESTED_PEERS } from "./hosts/catalog.js";
import { cacheFolder, exactVersion, install } from "./install.js";
import type { HostSpec, LayerSpec } from "./names.js";
import { findPackage } from "./packages.js";

export interface LocateOptions {
  cwd: string;
  install?: boolean;
  onMessage?(message: string): void;
}

/** A layer's name, what it imports at the tested versions, and the version that the user asked for. */
interface Wanted {
  name: string;
  packages: Record<string, string>;
  version?: string;
}

const EXACT = /^\d+\.\d+\.\d+/;

const mainOf = ({ packages }: Wanted) => Object.entries(packages)[0] as [name: string, version: string];
const cachedAt = ({ name }: Wanted, version: string) => join(cacheFolder(), `${name}@${version}`);
const absentFrom = (cwd: string, { packages }: Wanted) =>
  Object.keys(packages).filter((name) => findPackage(name, cwd) === undefined);

export const wantedBy = ({ name, version }: HostSpec): Wanted => ({ name, version, ...HOSTS[name] });

/** Refuses a layer that is neither there nor to be installed. */
export function checkPresent(spec: LayerSpec, { cwd, install }: LocateOptions): void {
  if (spec.kind === "adapter" && !statSync(resolve(cwd, spec.id), { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`There is no adapter file ${resolve(cwd, spec.id)}.`);
  }
  if (spec.kind !== "host" || install || spec.version !== undefined) return;
  const wanted = wantedBy(spec);
  const absent = absentFrom(cwd, wanted);
  if (absent.length === 0 || existsSync(cachedAt(wanted, mainOf(wanted)[1]))) return;
  throw new InputError(
    `The host ${spec.id} needs ${absent.join(", ")}, which this project lacks.\n` +
      `Add --install to put it in argproof's cache, or run: npm install --save-dev ${absent.join(" ")}`,
  );
}

/** The folder to import a layer's packages from: the user's project, or else the cache. */
export async function locate(wanted: Wanted, { cwd, onMessage }: LocateOptions): Promise<string> {
  const [main, tested] = mainOf(wanted);
  const absent = absentFrom(cwd, wanted);
  const own = findPackage(main, cwd)?.version;
  const asked = wanted.version ?? (absent.length === 0 ? own : undefined) ?? tested;
  if (absent.length === 0 && asked === own) return cwd;

  const version = EXACT.test(asked) ? asked : await exactVersion(main, asked);
  const folder = cachedAt(wanted, version);
  const isCached = existsSync(folder);
  const passedOver = own !== undefined && wanted.version === undefined;
  onMessage?.(
    (isCached ? `Using ${main}@${version} from ${folder}` : `Installing ${main}@${version} into ${folder}`) +
      (passedOver ? `. This project has ${main}@${own}, but lacks ${absent.join(", ")}.` : ""),
  );
  const peers = version === tested ? TESTED_PEERS : {};
  if (!isCached) await install({ ...wanted.packages, [main]: version, ...peers }, folder);
  return folder;
}
