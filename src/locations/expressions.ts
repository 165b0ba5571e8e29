// What an expression in the source spells out: a text, an object's properties, or a schema's fields.
import type { AnyNode, CallExpression, Property } from "acorn";
import { groupBy } from "../common/group.js";
import { isFunction, writtenKey } from "../common/syntax.js";
import type { Project } from "./project.js";

/** By key. A later one replaces an earlier one, as in a spread or zod's `extend`. */
export type Members = Map<string, Member>;

interface Member {
  key: AnyNode;
  value: AnyNode;
}

/** Definitions may refer to each other in a circle, or double at each step. */
const MOST_STEPS = 2000;
/** Schema methods whose argument is a value, a mask or a function, and declares no fields. */
const TAKES_NO_SCHEMA =
  /^(default|prefault|catch|catchall|meta|register|pick|omit|partial|required|refine|superRefine|check|transform)$/;
const SUBSCHEMAS = ["items", "anyOf", "oneOf", "allOf", "properties"];

export class Expressions {
  #stepsLeft = MOST_STEPS;

  constructor(readonly project: Project) {}

  /** Past variables, imports, members of constant objects, and TypeScript's assertions. */
  resolve(node: AnyNode | undefined): AnyNode | undefined {
    if (node === undefined || this.#stepsLeft-- < 0) return undefined;
    if (node.type === "Identifier") return this.resolve(this.project.definitionOf(node));
    if (/^TS(As|Satisfies|NonNull)Expression$/.test(node.type)) {
      return this.resolve((node as { expression: AnyNode }).expression);
    }
    if (node.type !== "MemberExpression") return node;
    const [owner, key = ""] = [this.resolve(node.object), writtenKey(node)];
    if (owner?.type === "Program") return this.resolve(this.project.exportOf(owner, key));
    if (owner?.type !== "CallExpression") return this.resolve(this.propertiesOf(owner).get(key)?.value);
    return key === "shape" ? owner : undefined;
  }

  textOf(expression: AnyNode | undefined): string | undefined {
    const node = this.resolve(expression);
    if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
    if (node?.type === "TemplateLiteral")
      return node.expressions.length === 0 ? (node.quasis[0]?.value.cooked ?? undefined) : undefined;
    return undefined;
  }

  /** Of an object, a class's body or an enum. */
  propertiesOf(expression: AnyNode | undefined): Members {
    const node = this.resolve(expression);
    const { members: enumMembers = [] } = (node ?? {}) as {
      members?: { id: AnyNode; initializer?: AnyNode }[];
    };
    const written =
      node?.type === "ObjectExpression"
        ? node.properties
        : node?.type === "ClassBody"
          ? node.body
          : enumMembers.map(
              ({ id, initializer }) => ({ type: "Property", key: id, value: initializer }) as Property,
            );
    return new Map(
      (written as AnyNode[]).flatMap((each): [string, Member][] => {
        if (each.type === "SpreadElement") return this.#spread(each.argument);
        const name = each.type === "StaticBlock" ? undefined : writtenKey(each as Property);
        const { key, value } = each as Property;
        return name !== undefined && value ? [[name, { key, value }]] : [];
      }),
    );
  }

  /** The fields that a JSON Schema, a shape or a schema library's calls declare. A list has those of its items. */
  fieldsOf(expression: AnyNode | undefined): Members {
    const node = this.resolve(expression);
    if (node?.type === "ArrayExpression") return this.#fieldsOfAll(node.elements);
    if (node?.type === "CallExpression") return this.#fieldsOfCall(node);
    const properties = this.propertiesOf(node);
    const isKeyword = (name: string) =>
      /^(Literal|ArrayExpression)$/.test(this.resolve(properties.get(name)?.value)?.type ?? "");
    if (!["type", "anyOf", "oneOf", "allOf"].some(isKeyword)) return properties;
    return this.#fieldsOfAll(SUBSCHEMAS.map((keyword) => properties.get(keyword)?.value));
  }

  #spread(expression: AnyNode): [string, Member][] {
    const node = this.resolve(expression);
    if (node?.type === "LogicalExpression" && node.operator === "&&") return this.#spread(node.right);
    if (node?.type !== "ConditionalExpression") {
      return [...(node?.type === "CallExpression" ? this.fieldsOf(node) : this.propertiesOf(node))];
    }
    // Of a key that both branches have, either could be the one in use.
    const both = [...this.#spread(node.consequent), ...this.#spread(node.alternate)];
    return [...groupBy(both, ([key]) => key).values()].flatMap((same) => (same.length === 1 ? same : []));
  }

  #fieldsOfCall({ callee, arguments: args }: CallExpression): Members {
    const called = this.resolve(callee);
    if (called && isFunction(called)) {
      const last = called.body.type === "BlockStatement" ? called.body.body.at(-1) : called.body;
      return this.#fieldsOfAll([args[0], last?.type === "ReturnStatement" ? last.argument : last]);
    }
    if (callee.type !== "MemberExpression") return this.fieldsOf(args[0]);
    const method = writtenKey(callee) ?? "";
    // A second argument is the options, except after `preprocess`'s function and a union's discriminator.
    const schema = /^(preprocess|discriminatedUnion)$/.test(method) ? args[1] : args[0];
    const isChained = this.resolve(callee.object)?.type === "CallExpression";
    return this.#fieldsOfAll([
      isChained ? callee.object : undefined,
      TAKES_NO_SCHEMA.test(method) ? undefined : schema,
    ]);
  }

  #fieldsOfAll(nodes: (AnyNode | null | undefined)[]): Members {
    return new Map(nodes.flatMap((node) => (node ? [...this.fieldsOf(node)] : [])));
  }
}
