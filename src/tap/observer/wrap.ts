export type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Puts a wrapper in a method's place. A proxy keeps its name, length and `util.promisify` form. */
export function wrap(
  owner: object,
  name: string,
  around: (original: Method, self: unknown, args: unknown[]) => unknown,
): void {
  const methods = owner as Record<string, Method | undefined>;
  const original = methods[name];
  if (original) methods[name] = new Proxy(original, { apply: around });
}
