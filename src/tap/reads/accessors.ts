// Sees which keys of an object are read. The object is no Proxy, since `structuredClone` refuses one:
// its members become accessors, and a key that it lacks is asked of a prototype that is a Proxy.
import { appendPointer } from "../../json/pointer.js";
import { MAX_DEPTH } from "../../json/value.js";

export interface Listener {
  present(path: string): void;
  read(path: string): void;
  absent(path: string): void;
}

/** Arguments with more keys than this are watched in part. */
const MOST_KEYS = 2000;

const { getPrototypeOf } = Object;
const watchingPrototypes = new WeakSet<object>();

/** Code that asks whether a watched object is a plain one must still hear that it is. */
export function hideWatchingPrototypes(): void {
  for (const owner of [Object, Reflect]) {
    owner.getPrototypeOf = new Proxy(owner.getPrototypeOf, {
      apply(original, _, [object]) {
        const prototype = original(object);
        return watchingPrototypes.has(prototype) ? Object.prototype : prototype;
      },
    });
  }
}

export class Accessors {
  /** The pointer of each watched object. */
  readonly paths = new Map<unknown, string>();
  readonly #undo: (() => unknown)[] = [];

  constructor(readonly listener: Listener) {}

  watch(value: unknown, path: string, depth = 0): void {
    if (typeof value !== "object" || value === null || this.paths.has(value)) return;
    const isPlain = getPrototypeOf(value) === Object.prototype;
    if (!(isPlain || Array.isArray(value)) || depth > MAX_DEPTH || this.#undo.length > MOST_KEYS) return;
    this.paths.set(value, path);
    for (const key of Object.keys(value)) {
      const descriptor = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
      this.watch(descriptor.value, appendPointer(path, key), depth + 1);
      if (isPlain && descriptor.writable && descriptor.configurable)
        this.#watchKey(value, key, descriptor, path);
    }
    if (isPlain) this.#watchAbsent(value, path);
  }

  /** Makes each object what it was, for a server that keeps it beyond the call. */
  restore(): void {
    for (const undo of this.#undo) undo();
  }

  #watchKey(owner: object, key: string, descriptor: PropertyDescriptor, ownerPath: string): void {
    const path = appendPointer(ownerPath, key);
    const get = () => {
      this.listener.read(path);
      return descriptor.value;
    };
    function set(this: object, value: unknown) {
      if (this === owner) descriptor.value = value;
      else Object.defineProperty(this, key, { ...descriptor, value });
    }
    Object.defineProperty(owner, key, { get, set });
    this.listener.present(path);
    this.#undo.push(
      () =>
        Object.getOwnPropertyDescriptor(owner, key)?.get === get &&
        Reflect.defineProperty(owner, key, descriptor),
    );
  }

  #watchAbsent(owner: object, path: string): void {
    const note = (key: string | symbol) => {
      if (typeof key === "string" && !(key in Object.prototype))
        this.listener.absent(appendPointer(path, key));
    };
    const prototype = new Proxy(
      {},
      {
        get(target, key, receiver) {
          note(key);
          return key === "__proto__" ? Object.prototype : Reflect.get(target, key, receiver);
        },
        has(target, key) {
          note(key);
          return key in target;
        },
      },
    );
    watchingPrototypes.add(prototype);
    Reflect.setPrototypeOf(owner, prototype);
    this.#undo.push(
      () => getPrototypeOf(owner) === prototype && Reflect.setPrototypeOf(owner, Object.prototype),
    );
  }
}
