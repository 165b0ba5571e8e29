// A class's source text contains the source of each of its methods. That tells the SDK's code from a
// patch or an override, in a minified bundle too, where file names tell nothing.

import { oncePer } from "../../common/once.js";

const sourceOf = (code: unknown) => Function.prototype.toString.call(code);
/** By class, then by function. The gate asks on every call. */
const isInSourceOf = oncePer((someClass: object) =>
  oncePer((code: object) => sourceOf(someClass).includes(sourceOf(code))),
);

export function isDefinedIn(code: unknown, someClass: unknown): boolean {
  return typeof code === "function" && typeof someClass === "function" && isInSourceOf(someClass)(code);
}

/** The objects of the prototype chain that define `method`, a subclass before its base. */
export function definersOf(instance: object | null, method: string): object[] {
  if (instance === null) return [];
  const inherited = definersOf(Object.getPrototypeOf(instance), method);
  return Object.hasOwn(instance, method) ? [instance, ...inherited] : inherited;
}

export const basePrototype = (instance: object, method: string) => definersOf(instance, method).at(-1);

/** Whether each of `methods` that the instance has is written in one of `classes`. */
export function hasOnlyMethodsOf(instance: object, methods: string[], classes: unknown[]): boolean {
  return methods.every((method) => {
    const code = Reflect.get(instance, method);
    return code === undefined || classes.some((each) => isDefinedIn(code, each));
  });
}
