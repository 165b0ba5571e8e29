import { groupBy } from "../../common/group.js";
import { isWithin, lastKey, parentPointer, valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import { isObject, type Json, setOwn } from "../../json/value.js";
import type { Call } from "./main-work.js";

/** A given sample names no field, so it is compared at every path. This caps that cost. */
const MAX_WITHOUT_PATH = 200;

/** Finds the valid calls that differ from a call at one field and nowhere else. */
export class Siblings {
  readonly #withPath: Call[];
  readonly #withoutPath: Call[];
  readonly #byPath = new Map<string, Map<string, Call[]>>();

  constructor(valid: Call[]) {
    this.#withPath = valid.filter(({ trace }) => trace.path);
    this.#withoutPath = valid.filter(({ trace }) => !trace.path).slice(0, MAX_WITHOUT_PATH);
  }

  of(call: Call, path: string): Call[] {
    let groups = this.#byPath.get(path);
    if (groups === undefined) {
      const near = this.#withPath.filter(({ trace }) => isWithin(path, trace.path as string));
      groups = groupBy([...this.#withoutPath, ...near], (each) => restOf(each.sent, path));
      this.#byPath.set(path, groups);
    }
    return (groups.get(restOf(call.sent, path)) ?? []).filter((each) => each !== call);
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
