// Follows the arguments through a handler's source, and into the functions that it passes them to.
// It errs one way only: wherever a value can't be followed further, it escapes, and all of it counts as used.
import type {
  AnyNode,
  CallExpression,
  LogicalExpression,
  MemberExpression,
  ObjectExpression,
  Pattern,
  SwitchStatement,
} from "acorn";
import { childrenOf, isFunction, namesDeclaredBy, namesIn, writtenKey } from "../../common/syntax.js";
import { appendPointer } from "../../json/pointer.js";
import { memberOf, readFunction } from "./live-code.js";
import { Scope } from "./scope.js";
import { isAjvValidator, isZodSchema, usedBy } from "./validator-uses.js";
import {
  argument,
  hasAllArguments,
  itemsOf,
  known,
  type LocalFunction,
  list,
  record,
  type Uses,
  type Value,
} from "./values.js";

/** Calls past this many are not followed, which also ends recursion. */
const MOST_CALLS = 60;
const ZOD_PARSE = /^(parse|parseAsync|safeParse|safeParseAsync)$/;

export class Analysis {
  #callsLeft = MOST_CALLS;
  readonly #uncalled = new Set<LocalFunction>();
  readonly #escaped = new Set<LocalFunction>();

  constructor(
    readonly tool: string,
    readonly uses: Uses,
  ) {}

  /** Adds the uses that `code` makes of `args`. */
  follow(code: unknown, args: Value[], self?: unknown): void {
    this.#escape(this.#invoke(known(code), args, known(self)));
    for (const each of this.#uncalled) this.#escape(each);
  }

  #escape(value: Value): undefined {
    if (value?.kind === "argument") this.uses.whole.add(value.path);
    if (value?.kind === "record") {
      // Whoever gets the object may change it, so its members are unknown from here on.
      const members = [...value.members.values()];
      value.members.clear();
      value.isList = false;
      for (const member of members) this.#escape(member);
    }
    if (value?.kind === "function" && !this.#escaped.has(value)) {
      this.#escaped.add(value);
      this.#escape(this.#run(value, []));
    }
  }

  #test(value: Value): void {
    if (value?.kind === "argument") this.uses.tested.add(value.path);
  }

  /** A value that is one of the two. */
  #either(a: Value, b: Value): Value {
    const [kept, other] = a?.kind === "argument" ? [a, b] : [b, a];
    const isSame = kept?.kind === "argument" && other?.kind === "argument" && kept.path === other.path;
    if (!isSame) this.#escape(other);
    return kept?.kind === "argument" ? kept : this.#escape(kept);
  }

  #member(owner: Value, key: string | undefined): Value {
    if (key === undefined || owner?.kind === "function") return this.#escape(owner);
    if (owner?.kind === "record") return owner.members.get(key);
    if (owner?.kind === "known") return known(memberOf(owner.value, key));
    if (owner?.kind !== "argument") return undefined;
    const path = appendPointer(owner.path, key);
    this.uses.named.add(path);
    return argument(path);
  }

  #text(value: Value): string | undefined {
    if (value?.kind === "tool-name") return this.tool;
    return value?.kind === "known" && typeof value.value === "string" ? value.value : undefined;
  }

  /** A computed key is known only where it is the tool's name: another variable may change between calls. */
  #key(node: Parameters<typeof writtenKey>[0], scope: Scope): string | undefined {
    if (writtenKey(node) !== undefined || !node.computed) return writtenKey(node);
    const key = this.#evaluate("key" in node ? node.key : node.property, scope);
    return key?.kind === "tool-name" ? this.tool : this.#escape(key);
  }

  #evaluate(node: AnyNode, scope: Scope): Value {
    if (isFunction(node)) {
      const local: LocalFunction = { kind: "function", node, scope };
      this.#uncalled.add(local);
      return local;
    }
    switch (node.type) {
      case "Identifier":
        return scope.lookUp(node.name);
      case "ThisExpression":
        return scope.lookUp("this");
      case "Literal":
        return known(node.value);
      case "ChainExpression":
        return this.#evaluate(node.expression, scope);
      case "AwaitExpression":
        return this.#evaluate(node.argument, scope);
      case "MemberExpression":
        return this.#member(this.#evaluate(node.object, scope), this.#key(node, scope));
      case "CallExpression":
        return this.#call(node, scope);
      case "ObjectExpression":
        return this.#object(node, scope);
      case "LogicalExpression":
        return this.#logical(node, scope);
      case "SequenceExpression":
        return node.expressions.map((each) => this.#evaluate(each, scope)).at(-1);
      case "ConditionalExpression": {
        const isTrue = this.#condition(node.test, scope);
        if (isTrue !== undefined) return this.#evaluate(isTrue ? node.consequent : node.alternate, scope);
        return this.#either(this.#evaluate(node.consequent, scope), this.#evaluate(node.alternate, scope));
      }
      case "AssignmentExpression":
        if (node.left.type !== "MemberExpression") return this.#escapeChildren(node, scope);
        this.#escape(this.#evaluate(node.right, scope));
        return this.#overwrite(node.left, scope);
      case "UnaryExpression":
        if (node.operator !== "typeof" && node.operator !== "!") return this.#escapeChildren(node, scope);
        return void this.#condition(node.argument, scope);
      default:
        return this.#escapeChildren(node, scope);
    }
  }

  /** For syntax that has no case of its own. */
  #escapeChildren(node: AnyNode, outer: Scope): undefined {
    const children = childrenOf(node);
    const names = node.type === "CatchClause" ? namesIn(node.param) : children.flatMap(namesDeclaredBy);
    const scope = outer.block(names);
    for (const child of children) {
      if (/Statement$|Declaration$/.test(child.type)) this.#execute(child, scope);
      else this.#escape(this.#evaluate(child, scope));
    }
  }

  #overwrite(target: MemberExpression, scope: Scope): undefined {
    const owner = this.#evaluate(target.object, scope);
    const key = this.#key(target, scope);
    return this.#escape(owner?.kind === "argument" ? this.#member(owner, key) : owner);
  }

  #object(node: ObjectExpression, scope: Scope): Value {
    const members: Record<string, Value> = {};
    const isPlain = (each: ObjectExpression["properties"][number]) =>
      each.type === "Property" && each.kind === "init" && !each.computed && writtenKey(each) !== "__proto__";
    if (!node.properties.every(isPlain)) return this.#escapeChildren(node, scope);
    for (const each of node.properties) {
      if (each.type === "Property") members[writtenKey(each) as string] = this.#evaluate(each.value, scope);
    }
    return record(members);
  }

  #logical({ operator, left, right }: LogicalExpression, scope: Scope): Value {
    if (operator === "&&") {
      return this.#condition(left, scope) === false
        ? undefined
        : this.#either(undefined, this.#evaluate(right, scope));
    }
    const first = this.#evaluate(left, scope);
    this.#test(first);
    const second = this.#evaluate(right, scope);
    if (first?.kind !== "record" && first?.kind !== "tool-name") return this.#either(first, second);
    this.#escape(second);
    return first;
  }

  /** Whether a test is true, where the tool's name alone decides it. That keeps other tools' code out. */
  #condition(node: AnyNode, scope: Scope): boolean | undefined {
    if (node.type === "LogicalExpression" && node.operator !== "??") {
      const deciding = node.operator === "||";
      const left = this.#condition(node.left, scope);
      if (left === deciding) return left;
      const right = this.#condition(node.right, scope);
      return right === deciding || right === left ? right : undefined;
    }
    if (node.type === "BinaryExpression" && /^[!=]==?$/.test(node.operator)) {
      const sides = [this.#evaluate(node.left, scope), this.#evaluate(node.right, scope)];
      for (const side of sides) this.#test(side);
      const [left, right] = sides.map((side) => this.#text(side));
      const isDecided =
        left !== undefined && right !== undefined && sides.some((side) => side?.kind === "tool-name");
      return isDecided ? (left === right) === node.operator.startsWith("=") : undefined;
    }
    if (node.type === "BinaryExpression" && node.operator === "in" && node.left.type === "Literal") {
      this.#test(this.#member(this.#evaluate(node.right, scope), String(node.left.value)));
    } else this.#test(this.#evaluate(node, scope));
    return undefined;
  }

  #call(node: CallExpression, scope: Scope): Value {
    const { callee } = node;
    const isMethod = callee.type === "MemberExpression";
    const target = this.#evaluate(isMethod ? callee.object : callee, scope);
    const key = isMethod ? this.#key(callee, scope) : undefined;
    const args = this.#arguments(node, scope);
    if (!isMethod) return this.#invoke(target, args);
    if (target?.kind !== "known" || key === undefined) return this.#escape(list([target, ...args]));

    const [first, ...others] = args;
    const owner = target.value;
    if (ZOD_PARSE.test(key) && first?.kind === "argument" && isZodSchema(owner)) {
      for (const path of usedBy(owner, first.path)) this.uses.whole.add(path);
      this.#escape(list(others));
      return key.startsWith("safe") ? record({ data: first }) : first;
    }
    const method = memberOf(owner, key);
    if (method === Map.prototype.get && first?.kind === "tool-name") {
      return known(Map.prototype.get.call(owner, this.tool));
    }
    const spread = itemsOf(others[0]);
    if (method === Function.prototype.call) return this.#invoke(target, others, first);
    if (method === Function.prototype.apply && spread) return this.#invoke(target, spread, first);
    return this.#invoke(known(method), args, target);
  }

  #arguments(node: CallExpression, scope: Scope): Value[] {
    const args = node.arguments.map((each) =>
      this.#evaluate(each.type === "SpreadElement" ? each.argument : each, scope),
    );
    const spreadAt = node.arguments.findIndex(({ type }) => type === "SpreadElement");
    if (spreadAt < 0) return args;
    const [before, rest] = [args.slice(0, spreadAt), args.slice(spreadAt)];
    return [
      ...before,
      ...((rest.length === 1 ? itemsOf(rest[0]) : undefined) ?? this.#escape(list(rest)) ?? []),
    ];
  }

  #invoke(code: Value, args: Value[], self?: Value): Value {
    if (code?.kind === "function" && this.#callsLeft-- > 0) return this.#run(code, args, self);
    if (code?.kind === "known" && typeof code.value === "function" && args.some(hasAllArguments)) {
      if (isAjvValidator(code.value)) return this.#escape(list(args.slice(1)));
      const found = this.#callsLeft-- > 0 ? readFunction(code.value) : undefined;
      if (found) {
        const local: LocalFunction = {
          kind: "function",
          node: found.node,
          scope: new Scope(found.source, [], []),
        };
        return this.#run(local, args, "self" in found ? found.self : self);
      }
    }
    return this.#escape(list([code, self, ...args]));
  }

  #run(local: LocalFunction, args: Value[], self?: Value): Value {
    this.#uncalled.delete(local);
    const { node } = local;
    const implicit = node.type === "ArrowFunctionExpression" ? {} : { this: self, arguments: list(args) };
    const ownName = node.type === "FunctionExpression" ? namesIn(node.id) : [];
    const names = [...Object.keys(implicit), ...ownName, ...node.params.flatMap(namesIn)];
    const scope = new Scope(local.scope.source, names, [], local.scope);
    for (const [name, value] of Object.entries(implicit)) this.#bindName(name, value, scope);
    this.#bindList(node.params, args, scope);
    if (node.expression) return this.#either(undefined, this.#evaluate(node.body, scope));
    this.#execute(node.body, scope);
    return scope.returned.reduce((a, b) => this.#either(a, b), undefined);
  }

  #bindName(name: string, value: Value, scope: Scope): void {
    if (!scope.bind(name, value)) this.#escape(value);
  }

  #bindList(patterns: (Pattern | null)[], items: Value[], scope: Scope): void {
    for (const [index, each] of patterns.entries()) {
      if (each?.type === "RestElement") this.#bind(each.argument, list(items.slice(index)), scope);
      else if (each) this.#bind(each, items[index], scope);
    }
  }

  #bind(pattern: Pattern, value: Value, scope: Scope): void {
    if (pattern.type === "Identifier") this.#bindName(pattern.name, value, scope);
    else if (pattern.type === "AssignmentPattern") {
      this.#escape(this.#evaluate(pattern.right, scope));
      this.#bind(pattern.left, value, scope);
    } else if (pattern.type === "ArrayPattern") {
      this.#bindList(pattern.elements, itemsOf(value) ?? this.#escape(value) ?? [], scope);
    } else if (pattern.type === "ObjectPattern") {
      for (const each of pattern.properties) {
        if (each.type === "RestElement") this.#bind(each.argument, this.#escape(value), scope);
        else this.#bind(each.value, this.#member(value, this.#key(each, scope)), scope);
      }
    } else this.#escape(value);
  }

  /** Returns whether the statement always jumps away, so that the next one is not reached. */
  #execute(node: AnyNode, scope: Scope): boolean {
    switch (node.type) {
      case "BlockStatement": {
        const inner = this.#enter(node.body, scope);
        return node.body.some((each) => this.#execute(each, inner));
      }
      case "FunctionDeclaration":
        // One that is not directly in a block was not hoisted, and counts as called from anywhere.
        if (!namesIn(node.id).every((name) => scope.lookUp(name))) this.#evaluate(node, scope);
        return false;
      case "VariableDeclaration":
        for (const { id, init } of node.declarations) {
          const value = init ? this.#evaluate(init, scope) : undefined;
          this.#bind(id, node.kind === "var" ? this.#escape(value) : value, scope);
        }
        return false;
      case "IfStatement": {
        const isTrue = this.#condition(node.test, scope);
        const branches =
          isTrue === undefined
            ? [node.consequent, node.alternate]
            : [isTrue ? node.consequent : node.alternate];
        return branches.map((each) => each && this.#execute(each, scope)).every(Boolean);
      }
      case "SwitchStatement":
        this.#switch(node, scope);
        return false;
      case "ReturnStatement":
        if (node.argument) scope.returned.push(this.#evaluate(node.argument, scope));
        return true;
      default:
        this.#escapeChildren(node, scope);
        return /^(Throw|Break|Continue)Statement$/.test(node.type);
    }
  }

  #enter(statements: AnyNode[], outer: Scope): Scope {
    const scope = outer.block(statements.flatMap(namesDeclaredBy));
    for (const each of statements) {
      if (each.type === "FunctionDeclaration" && each.id)
        this.#bindName(each.id.name, this.#evaluate(each, scope), scope);
    }
    return scope;
  }

  #switch({ discriminant, cases }: SwitchStatement, outer: Scope): void {
    const chosen = this.#evaluate(discriminant, outer);
    const statementsFrom = (index: number) => cases.slice(index).flatMap((each) => each.consequent);
    const scope = this.#enter(statementsFrom(0), outer);
    const tests = cases.map(({ test }) => (test ? this.#evaluate(test, scope) : undefined));
    for (const each of [chosen, ...tests]) this.#test(each);
    const labels = tests.map((test) => this.#text(test));
    if (
      chosen?.kind !== "tool-name" ||
      cases.some(({ test }, index) => test && labels[index] === undefined)
    ) {
      for (const each of statementsFrom(0)) this.#execute(each, scope);
      return;
    }
    const start = labels.includes(this.tool)
      ? labels.indexOf(this.tool)
      : cases.findIndex(({ test }) => !test);
    if (start >= 0) statementsFrom(start).some((each) => this.#execute(each, scope));
  }
}
