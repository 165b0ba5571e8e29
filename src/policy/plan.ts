// A schema and a policy, compiled together once for each field, so that a call only does look-ups.
import { getOrCompute } from "../common/once.js";
import { appendPointer } from "../json/pointer.js";
import { tryParseExact } from "../json/text.js";
import { isTooDeep, type Json, type JsonObject, sameValue, setOwn } from "../json/value.js";
import { defaultOf } from "../schema/fields.js";
import {
  allowsMember,
  allowsTypeOf,
  itemSchema,
  memberSchema,
  type Shape,
  type Shapes,
  tupleOf,
} from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { compileValidator, type Validator } from "../schema/validator.js";
import { conditionalKeys, isOpenOnPurpose, OBJECT_KEYWORDS, takes } from "./keys.js";
import type { Scope } from "./scope.js";
import type { FieldPolicy } from "./types.js";

/** Gives the function that computes these shapes' default, if it can differ from call to call. */
export type ComputedDefault = (shapes: Shape[]) => (() => Json | undefined) | undefined;

/** Caches each field's plan, which keeps the plan of a recursive schema finite. */
export class Plan {
  readonly #fields = new Map<string, FieldPlan>();
  readonly #ids = new Map<Schema | Scope, number>();
  #validator: Validator | undefined;

  constructor(
    readonly shapes: Shapes,
    readonly computedDefault?: ComputedDefault,
  ) {}

  /** The plan of a field whose value may match any of `schemas`. */
  field(schemas: Schema[], scope: Scope): FieldPlan {
    const distinct = [...new Set(schemas)];
    const name = [scope, ...distinct]
      .map((each) => getOrCompute(this.#ids, each, () => this.#ids.size))
      .join();
    const schema = distinct.length === 1 ? (distinct[0] as Schema) : { anyOf: distinct };
    return getOrCompute(this.#fields, name, () => new FieldPlan(this, schema, scope));
  }

  accepts(shape: Shape, value: Json): boolean {
    this.#validator ??= compileValidator(this.shapes.root);
    return this.#validator.accepts(value, shape);
  }
}

export class FieldPlan {
  readonly shapes: Shape[];
  readonly rules: FieldPolicy;
  readonly allowsNull: boolean;
  readonly convertsQuoted: boolean;
  /** Whether the schema describes objects, or arrays, here. Free-form values are never looked into. */
  readonly describesObjects: boolean;
  readonly describesArrays: boolean;
  readonly #allowsString: boolean;
  readonly #objectShapes: Shape[];
  readonly #arrayShapes: Shape[];
  readonly #layouts = new Map<string, Layout>();
  #jointLayout: Layout | undefined;
  readonly #items: FieldPlan[] = [];
  #correctsItems: boolean | undefined;
  /** Items from this index on are all alike. */
  readonly #tailIndex: number;

  constructor(
    readonly plan: Plan,
    readonly schema: Schema,
    readonly scope: Scope,
  ) {
    const shapes = plan.shapes.of(schema);
    this.shapes = shapes;
    this.rules = scope.rules;
    this.allowsNull = shapes.some((shape) => takes(shape, "null") && allowsMember(shape, null));
    this.#allowsString = shapes.some((shape) => takes(shape, "string"));
    this.convertsQuoted = this.rules.onQuoted === "convert" && !this.#allowsString;
    this.#objectShapes = shapes.filter((shape) => takes(shape, "object"));
    this.#arrayShapes = shapes.filter((shape) => takes(shape, "array"));
    this.describesObjects = this.#objectShapes.some((shape) => describes(shape, OBJECT_KEYWORDS));
    this.describesArrays = this.#arrayShapes.some((shape) => describes(shape, ["items", "prefixItems"]));
    this.#tailIndex = Math.max(
      0,
      ...this.#arrayShapes.map((shape) => tupleOf(shape).length),
      ...scope.overriddenKeys.map((key) => Number(key) + 1 || 0),
    );
  }

  /** The layout of the branch that `sent` was meant for, or of all that fit it equally well. */
  layoutOf(sent: JsonObject): Layout {
    this.#jointLayout ??= new Layout(this, this.#objectShapes);
    if (this.#objectShapes.length < 2) return this.#jointLayout;
    const object = withCommonCorrections(sent, this.#jointLayout);
    const closest = this.plan.shapes.fitting(this.schema, object);
    // A value that an open branch accepts is valid, even if it looks more like another branch.
    const fitting = this.#objectShapes.filter(
      (shape) => closest.includes(shape) || (isOpenOnPurpose(shape) && this.plan.accepts(shape, object)),
    );
    const name = fitting.map((shape) => this.shapes.indexOf(shape)).join();
    return getOrCompute(this.#layouts, name, () => new Layout(this, fitting));
  }

  /** `text` parsed as JSON, if the result has a declared type and loses no precision. */
  unquote(text: string): Json | undefined {
    if (this.#allowsString || text !== text.trim()) return undefined;
    const value = tryParseExact(text);
    if (value === undefined || isTooDeep(value) || !isExactAsDouble(value)) return undefined;
    return this.shapes.some((shape) => allowsTypeOf(shape, value)) ? value : undefined;
  }

  /** Whether an item of this list may need correcting. In a list of plain strings, none can. */
  get correctsItems(): boolean {
    this.#correctsItems ??=
      this.describesArrays &&
      Array.from({ length: this.#tailIndex + 1 }, (_, index) => this.item(index)).some(
        (item) => item.convertsQuoted || item.describesObjects || item.describesArrays,
      );
    return this.#correctsItems;
  }

  item(index: number): FieldPlan {
    const at = Math.min(index, this.#tailIndex);
    this.#items[at] ??= this.plan.field(
      this.#arrayShapes.map((shape) => itemSchema(shape, at)),
      this.scope.child(String(at)),
    );
    return this.#items[at];
  }
}

/** `object` with the corrections that every branch would make, since a corrected tag may settle the branch. */
function withCommonCorrections(object: JsonObject, joint: Layout): JsonObject {
  const meant: JsonObject = {};
  for (const [key, sent] of Object.entries(object)) {
    const member = joint.byKey.get(key);
    if (member && isOmitted(member, sent)) continue;
    const converted =
      typeof sent === "string" && member?.field.convertsQuoted ? member.field.unquote(sent) : undefined;
    setOwn(meant, key, converted === undefined ? sent : converted);
  }
  return meant;
}

export function isOmitted(member: Member, value: Json): boolean {
  return value === null ? member.omitsNull : member.omitsEmptyString && value === "";
}

function isExactAsDouble(value: Json): boolean {
  if (typeof value === "object") return value === null || Object.values(value).every(isExactAsDouble);
  return typeof value === "number" ? Number.isFinite(value) : typeof value !== "bigint";
}

function describes(shape: Shape, keywords: string[]): boolean {
  return keywords.some((keyword) => shape[keyword] !== undefined);
}

/** A key that an object's schema lists by name. */
export interface Member {
  key: string;
  /** The key as the end of a pointer. */
  token: string;
  index: number;
  field: FieldPlan;
  /** Gives the default, where there is one. It is not yet a copy. */
  default: (() => Json | undefined) | undefined;
  omitsNull: boolean;
  omitsEmptyString: boolean;
}

/** The keys of an object. Where branches tie, a key is known if any knows it, and filled only if all agree. */
export class Layout {
  readonly members: Member[];
  readonly byKey: Map<string, Member>;
  readonly defaulted: Member[];
  readonly #conditional: string[];

  constructor(
    readonly owner: FieldPlan,
    readonly shapes: Shape[],
  ) {
    const keys = new Set(shapes.flatMap((shape) => Object.keys(shape.properties ?? {})));
    this.#conditional = conditionalKeys(owner.plan.shapes.root, owner.schema);
    this.members = [...keys].map((key, index) => this.#member(key, index));
    this.byKey = new Map(this.members.map((member) => [member.key, member]));
    this.defaulted = this.members.filter((member) => member.default !== undefined);
  }

  /** The plan of an unlisted key, such as a map's entry. Undefined if the key is unknown. */
  entry(key: string): FieldPlan | undefined {
    // A handler that merges the map into an object of its own would set that object's prototype.
    return key === "__proto__" ? undefined : this.#fieldOf(key);
  }

  #fieldOf(key: string): FieldPlan | undefined {
    const isFree = (shape: Shape) => isOpenOnPurpose(shape) || this.#conditional.includes(key);
    const schemas = this.shapes.flatMap<Schema>(
      (shape) => memberSchema(shape, key) ?? (isFree(shape) ? true : []),
    );
    return schemas.length === 0 ? undefined : this.owner.plan.field(schemas, this.owner.scope.child(key));
  }

  #member(key: string, index: number): Member {
    const field = this.#fieldOf(key) as FieldPlan;
    const [first, ...others] = this.shapes
      .filter((shape) => shape.properties)
      .map((shape) => defaultOf(this.owner.plan.shapes.of(memberSchema(shape, key) ?? true)));
    const hasDefault = first !== undefined && others.every((other) => sameValue(other, first));
    return {
      key,
      token: appendPointer("", key),
      index,
      field,
      default: hasDefault ? (this.owner.plan.computedDefault?.(field.shapes) ?? (() => first)) : undefined,
      omitsNull: field.rules.onNull === "missing" && !field.allowsNull,
      omitsEmptyString: field.rules.onEmptyString === "missing",
    };
  }
}
