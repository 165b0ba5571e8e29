// What the analysis knows of an expression's value, and what it has found of the arguments' uses.
import type { Function as FunctionNode } from "acorn";
import type { Scope } from "./scope.js";

/** Undefined is a value that is unknown and has no part of the arguments in it that is not counted as used. */
export type Value =
  | undefined
  /** It may be the part of the arguments at this pointer. */
  | { kind: "argument"; path: string }
  /** It is certainly the name of the tool that is being called. */
  | { kind: "tool-name" }
  /** It is certainly this constant, or this object of the running server. */
  | { kind: "known"; value: unknown }
  /** An object, or with `isList` an array, of which these members are known. */
  | { kind: "record"; members: Map<string, Value>; isList?: boolean }
  | LocalFunction;

/** A function that is written inside the one being read. */
export interface LocalFunction {
  kind: "function";
  node: FunctionNode;
  scope: Scope;
}

/** Sets of pointers into the arguments. */
export interface Uses {
  /** The value may be used, and so may all that is in it. */
  whole: Set<string>;
  /** The value is tested, as by `if` or `===`, which says nothing of its members. */
  tested: Set<string>;
  /** The code names the key, whether or not it then uses the value. */
  named: Set<string>;
}

export const argument = (path: string): Value => ({ kind: "argument", path });
export const known = (value: unknown): Value => (value === undefined ? undefined : { kind: "known", value });
export const record = (members: Record<string, Value>): Value => ({
  kind: "record",
  members: new Map(Object.entries(members)),
});
export const list = (items: Value[]): Value => ({
  kind: "record",
  members: new Map(items.map((item, index) => [String(index), item])),
  isList: true,
});

export const itemsOf = (value: Value) =>
  value?.kind === "record" && value.isList ? [...value.members.values()] : undefined;

/** Whether the value is, or has in it, the arguments as a whole. */
export function hasAllArguments(value: Value): boolean {
  if (value?.kind === "record") return [...value.members.values()].some(hasAllArguments);
  return value?.kind === "argument" && value.path === "";
}
