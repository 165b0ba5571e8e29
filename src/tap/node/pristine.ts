// A class's source text holds the source of each of its methods. That tells the SDK's code from a
// patch or an override, in a minified bundle too, where file names tell nothing.

const sourceOf = (code: unknown) => Function.prototype.toString.call(code);
/** By class, then by function. The gate asks on every call. */
const answers = new WeakMap<object, WeakMap<object, boolean>>();

export function isWrittenIn(code: unknown, home: unknown): boolean {
  if (typeof code !== "function" || typeof home !== "function") return false;
  const known = answers.get(home)?.get(code);
  if (known !== undefined) return known;
  const found = sourceOf(home).includes(sourceOf(code));
  answers.set(home, (answers.get(home) ?? new WeakMap()).set(code, found));
  return found;
}

/** The prototype that first defines `method`, beneath any subclass. */
export function basePrototype(instance: object, method: string): object | undefined {
  let base: object | undefined;
  for (let each = Object.getPrototypeOf(instance); each; each = Object.getPrototypeOf(each)) {
    if (Object.hasOwn(each, method)) base = each;
  }
  return base;
}

/** Whether each of `methods` that the instance has is written in one of `classes`. */
export function isPristine(instance: object, methods: string[], classes: unknown[]): boolean {
  return methods.every((method) => {
    const code = Reflect.get(instance, method);
    return code === undefined || classes.some((home) => isWrittenIn(code, home));
  });
}
