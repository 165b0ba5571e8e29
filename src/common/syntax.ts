// Helpers for syntax trees in the ESTree form.
import type { AnyNode, Function as FunctionNode, MemberExpression, Pattern, Property } from "acorn";

export function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}

/** The node and all below it, with no recursion, since a long chain of `+` nests deeply. */
export function descendantsOf(node: AnyNode): AnyNode[] {
  const nodes = [node];
  for (const each of nodes) for (const child of childrenOf(each)) nodes.push(child);
  return nodes;
}

export function isFunction(node: AnyNode): node is AnyNode & FunctionNode {
  return /^(Function(Declaration|Expression)|ArrowFunctionExpression)$/.test(node.type);
}

/** The key that a property or member access spells out. Undefined where it is computed. */
export function writtenKey(node: Pick<Property, "key" | "computed"> | MemberExpression): string | undefined {
  const key = "key" in node ? node.key : node.property;
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !node.computed ? key.name : undefined;
}

/** The variables that a pattern binds or assigns. */
export function namesIn(pattern: Pattern | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((each) => namesIn(each.type === "Property" ? each.value : each));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "RestElement":
      return namesIn(pattern.argument);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    default:
      return [];
  }
}

/** The variables that a statement declares. */
export function namesDeclaredBy(node: AnyNode): string[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(({ id }) => namesIn(id));
  return node.type === "FunctionDeclaration" || node.type === "ClassDeclaration" ? namesIn(node.id) : [];
}
