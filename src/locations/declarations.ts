// Finds where the source declares a tool and its fields. Its name alone is not enough, since logs and prompts have it too.

import type { AnyNode } from "acorn";
import { groupBy } from "../common/group.js";
import { getOrCompute } from "../common/once.js";
import { writtenKey } from "../common/syntax.js";
import { splitPointer } from "../json/pointer.js";
import { isObject } from "../json/value.js";
import type { Tool } from "../run/types.js";
import type { Position } from "../tap/events.js";
import { Expressions, type Members } from "./expressions.js";
import type { Project } from "./project.js";

const SCHEMA_KEY = /^(input_?schema|parameters|params|schema|input|args)$/i;
const REGISTERS_TOOL = /^(_?(add|register|define|create|make)\w*Tool\w*|tool)$/i;

/** `register("name", …)`, `{ name: "name", … }` or `{ name: { … } }`. */
interface Candidate {
  name: string;
  at: AnyNode;
  /** The function that it is given to. */
  callee?: string;
  /** What stands beside the name. */
  parts: AnyNode[];
}

interface Declaration {
  at: AnyNode;
  fields: Members;
  /** How much of what the tool lists is found in it. */
  likeness: number;
}

export class Declarations {
  readonly #candidates = new Map<AnyNode[], Map<string, Candidate[]>>();
  readonly #found = new Map<Tool, Declaration | undefined>();

  constructor(readonly project: Project) {}

  /** The field's declaration, or that of the nearest object that has it, or else the tool's. */
  positionOf(tool: Tool, path = ""): Position | undefined {
    // The name may be a constant from another file.
    const find = () => this.#find(tool, (text) => text.includes(tool.name)) ?? this.#find(tool, () => true);
    const declaration = getOrCompute(this.#found, tool, find);
    if (!declaration) return undefined;
    let { at, fields } = declaration;
    for (const key of splitPointer(path)) {
      const field = fields.get(key);
      if (field) [at, fields] = [field.key, new Expressions(this.project).fieldsOf(field.value)];
      else if (!/^(\d+|\*)$/.test(key)) break;
    }
    return this.project.positionOf(at);
  }

  #find(tool: Tool, mayHaveIt: (text: string) => boolean): Declaration | undefined {
    const [best, second] = this.project
      .nodesOfFiles(mayHaveIt)
      .flatMap((nodes) => this.#candidatesIn(nodes).get(tool.name) ?? [])
      .flatMap((candidate) => this.#asDeclarationOf(tool, candidate) ?? [])
      .sort((a, b) => b.likeness - a.likeness);
    return best?.likeness === second?.likeness ? undefined : best;
  }

  #candidatesIn(nodes: AnyNode[]): Map<string, Candidate[]> {
    return getOrCompute(this.#candidates, nodes, () => {
      const candidates = nodes.flatMap((node) => this.#candidateAt(node) ?? []);
      return groupBy(candidates, ({ name }) => name);
    });
  }

  #candidateAt(node: AnyNode): Candidate | undefined {
    const read = new Expressions(this.project);
    if ((node.type === "CallExpression" || node.type === "NewExpression") && node.arguments.length > 1) {
      const [first, ...parts] = node.arguments;
      const name = read.textOf(first);
      return name === undefined ? undefined : { name, at: node, callee: calleeName(node), parts };
    }
    if (node.type === "Property" && /^(Object|Call)Expression$/.test(node.value.type)) {
      const parts = node.value.type === "CallExpression" ? node.value.arguments : [node.value];
      return { name: writtenKey(node) ?? "", at: node, callee: calleeName(node.value), parts };
    }
    if (node.type !== "ObjectExpression" && node.type !== "ClassBody") return undefined;
    const written = read.propertiesOf(node).get("name");
    // An object that only spreads the name in is a copy of the declaration.
    const isOwn = written && written.key.start > node.start && written.key.end < node.end;
    const name = isOwn ? read.textOf(written.value) : undefined;
    return written && name !== undefined ? { name, at: written.key, parts: [node] } : undefined;
  }

  #asDeclarationOf(
    { description, inputSchema }: Tool,
    { at, callee = "", parts }: Candidate,
  ): Declaration | undefined {
    const read = new Expressions(this.project);
    const settings = parts.flatMap((part) => [...read.propertiesOf(part)]);
    const schemas = settings.flatMap(([key, { value }]) => (SCHEMA_KEY.test(key) ? value : []));
    const descriptions = settings.flatMap(([key, { value }]) => (key === "description" ? value : []));
    const isDescribed =
      Boolean(description) && [...parts, ...descriptions].some((each) => read.textOf(each) === description);
    const isRegistered =
      REGISTERS_TOOL.test(callee) || settings.some(([key]) => /^input_?schema$/i.test(key));

    const properties = isObject(inputSchema) ? inputSchema.properties : undefined;
    const listed = isObject(properties) ? Object.keys(properties) : [];
    const matches = (fields: Members) => listed.filter((key) => fields.has(key)).length;
    // A shape may stand bare among a call's arguments. Unlike the tool's settings, it has no keys but the fields.
    const shapes = parts.map((part) => read.fieldsOf(part)).filter((each) => matches(each) === each.size);
    const [fields = new Map()] = [...schemas.map((schema) => read.fieldsOf(schema)), ...shapes].sort(
      (a, b) => matches(b) - matches(a),
    );
    const hasAllFields = schemas.length > 0 && listed.length > 0 && matches(fields) === listed.length;
    if (!isDescribed && !isRegistered && !(hasAllFields && descriptions.length > 0)) return undefined;
    return { at, fields, likeness: Number(isDescribed) + Number(isRegistered) + matches(fields) };
  }
}

function calleeName(node: AnyNode): string | undefined {
  if (node.type !== "CallExpression" && node.type !== "NewExpression") return undefined;
  const { callee } = node;
  return callee.type === "MemberExpression"
    ? writtenKey(callee)
    : callee.type === "Identifier"
      ? callee.name
      : undefined;
}
