import { groupBy } from "../../common/group.js";
import { getOrCompute } from "../../common/once.js";
import { lastKey, parentPointer, valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import { isObject, type Json, setOwn } from "../../json/value.js";
import type { Trace } from "../../run/types.js";
import type { Call } from "./main-work.js";

/** A given sample names no field, so it is compared at every path. This caps that cost. */
const MAX_WITHOUT_PATH = 200;

/** Finds the calls that differ from each other at one field and nowhere else. */
export class Siblings<C extends Call> {
  readonly #byVariedPath: Map<string, C[]>;
  readonly #groups = new Map<string, Map<string, C[]>>();

  constructor(calls: C[], variedPath = ({ path = "" }: Trace) => path) {
    this.#byVariedPath = groupBy(calls, ({ trace }) => variedPath(trace));
    this.#byVariedPath.get("")?.splice(MAX_WITHOUT_PATH);
  }

  of(call: Call, path: string): C[] {
    return (this.#at(path).get(restOf(call.sent, path)) ?? []).filter((each) => each !== call);
  }

  groupsAt(path: string): C[][] {
    return [...this.#at(path).values()];
  }

  #at(path: string): Map<string, C[]> {
    return getOrCompute(this.#groups, path, () =>
      groupBy(this.#near(path), ({ sent }) => restOf(sent, path)),
    );
  }

  /** The calls that vary the field, or an object or array around it. */
  #near(path: string): C[] {
    return [...(path === "" ? [] : this.#near(parentPointer(path))), ...(this.#byVariedPath.get(path) ?? [])];
  }
}

const restOf = (value: Json, path: string) => stringifyExact(withValueAt(value, path, undefined));

/** A copy of `whole` with another value at `path`, or with none. */
export function withValueAt(whole: Json, path: string, value: Json | undefined): Json {
  if (path === "") return value ?? null;
  const [parentPath, key] = [parentPointer(path), lastKey(path)];
  const parent = valueAt(whole, parentPath);
  if (Array.isArray(parent)) {
    const items = parent.map((item, index) => (String(index) === key ? (value ?? null) : item));
    return withValueAt(whole, parentPath, items);
  }
  if (!isObject(parent)) return whole;
  const copy = { ...parent };
  if (value === undefined) delete copy[key];
  else setOwn(copy, key, value);
  return withValueAt(whole, parentPath, copy);
}
