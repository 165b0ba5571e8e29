// Reads the running server's functions and objects without running the user's code.

import { isProxy } from "node:util/types";
import { type AnyNode, type Function as FunctionNode, type Pattern, parse } from "acorn";
import { attempt } from "../../common/attempt.js";
import { getOrCompute } from "../../common/once.js";
import { descendantsOf, isFunction, namesDeclaredBy, namesIn } from "../../common/syntax.js";
import { internalsOf } from "../node/inspector.js";
import type { FunctionSource } from "./scope.js";
import { known, type Value } from "./values.js";

/** How tsc and bundlers export a name: a getter that returns a variable. */
const EXPORT_GETTER = /^(\(\)\s*=>\s*[\w$]+|function ?\(\)\s*\{\s*return (m\[k\]|[\w$]+(\.[\w$]+)?);?\s*\})$/;

interface Parsed {
  node: FunctionNode;
  reassigned: Set<string>;
}

const parsed = new WeakMap<object, Parsed | undefined>();

/** Undefined for native code, and for source whose variables can't be told from its text. */
export function readFunction(
  code: object,
): { node: FunctionNode; source: FunctionSource; self?: Value } | undefined {
  const internals = internalsOf(code);
  const target = internals["[[TargetFunction]]"] as object | undefined;
  if (target) {
    const unbound = (internals["[[BoundArgs]]"] as unknown[]).length === 0 ? readFunction(target) : undefined;
    return unbound && { self: known(internals["[[BoundThis]]"]), ...unbound };
  }
  const found = getOrCompute(parsed, code, () => parseFunction(Function.prototype.toString.call(code)));
  // The last scope is the global one, whose getters load whole modules.
  const scopes = Array.from((internals["[[Scopes]]"] ?? []) as { object: Record<string, unknown> }[]).slice(
    0,
    -1,
  );
  const outer = (name: string) =>
    known(scopes.find(({ object }) => Object.hasOwn(object, name))?.object[name]);
  return found && { node: found.node, source: { reassigned: found.reassigned, outer } };
}

function parseFunction(text: string): Parsed | undefined {
  const options = {
    ecmaVersion: "latest",
    allowImportExportEverywhere: true,
    allowSuperOutsideMethod: true,
    checkPrivateFields: false,
  } as const;
  const program =
    attempt(() => parse(`(${text})`, options)) ?? attempt(() => parse(`(class { ${text} })`, options));
  const nodes = program && !/^class\b/.test(text) ? descendantsOf(program) : [];
  const node = nodes.find(isFunction);
  const isOpaque = (each: AnyNode) =>
    each.type === "WithStatement" || (each.type === "Identifier" && each.name === "eval");
  // The function must be the whole text, and not one in a computed key.
  if (!node || nodes.some(isOpaque) || node.end < (program?.end ?? 0) - " })".length) return undefined;
  return { node, reassigned: new Set(nodes.flatMap(namesAssignedBy)) };
}

function namesAssignedBy(node: AnyNode): string[] {
  if (node.type === "VariableDeclaration") return node.kind === "var" ? namesDeclaredBy(node) : [];
  if (node.type === "UpdateExpression") return namesIn(node.argument as Pattern);
  const assigns =
    node.type === "AssignmentExpression" || node.type === "ForInStatement" || node.type === "ForOfStatement";
  return assigns ? namesIn(node.left as Pattern) : [];
}

/** `owner[key]`, or undefined where reading it could run the user's code. */
export function memberOf(owner: unknown, key: string): unknown {
  for (let each = owner; each === Object(each) && !isProxy(each); each = Object.getPrototypeOf(each)) {
    const found = Object.getOwnPropertyDescriptor(each, key);
    if (found)
      return found.get && EXPORT_GETTER.test(String(found.get)) ? found.get.call(owner) : found.value;
  }
  return undefined;
}
