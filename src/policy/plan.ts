// A schema and a policy, read together once for each place in a value, so that a call only looks things up.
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
import { ANY_KEY, type Scope } from "./scope.js";
import type { FieldPolicy } from "./types.js";

/** What makes the default of these shapes anew, where it may differ from the advertised one. */
export type ComputedDefault = (shapes: Shape[]) => (() => Json) | undefined;

/** Makes each place once, so that the plan of a recursive schema is finite. */
export class Plan {
  readonly #places = new Map<string, Place>();
  readonly #ids = new Map<Schema | Scope, number>();
  #validator: Validator | undefined;

  constructor(
    readonly shapes: Shapes,
    readonly computedDefault?: ComputedDefault,
  ) {}

  /** The place whose value may follow any of `schemas`. */
  place(schemas: Schema[], scope: Scope): Place {
    const distinct = [...new Set(schemas)];
    const name = [scope, ...distinct].map((each) => this.#idOf(each)).join();
    let place = this.#places.get(name);
    if (place === undefined) {
      place = new Place(this, distinct.length === 1 ? (distinct[0] as Schema) : { anyOf: distinct }, scope);
      this.#places.set(name, place);
    }
    return place;
  }

  accepts(shape: Shape, value: Json): boolean {
    this.#validator ??= compileValidator(this.shapes.root);
    return this.#validator.accepts(value, shape);
  }

  #idOf(thing: Schema | Scope): number | undefined {
    if (!this.#ids.has(thing)) this.#ids.set(thing, this.#ids.size);
    return this.#ids.get(thing);
  }
}

export class Place {
  readonly shapes: Shape[];
  readonly rules: FieldPolicy;
  readonly allowsNull: boolean;
  readonly convertsQuoted: boolean;
  /** Whether the schema describes objects, or arrays, here. Free-form values are never looked into. */
  readonly holdsObjects: boolean;
  readonly holdsArrays: boolean;
  readonly #allowsString: boolean;
  readonly #objectShapes: Shape[];
  readonly #arrayShapes: Shape[];
  readonly #layouts = new Map<string, Layout>();
  #jointLayout: Layout | undefined;
  readonly #items: Place[] = [];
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
    this.holdsObjects = this.#objectShapes.some((shape) => describes(shape, OBJECT_KEYWORDS));
    this.holdsArrays = this.#arrayShapes.some((shape) => describes(shape, ["items", "prefixItems"]));
    this.#tailIndex = Math.max(
      0,
      ...this.#arrayShapes.map((shape) => tupleOf(shape).length),
      ...scope.singledOut.map((key) => Number(key) + 1 || 0),
    );
  }

  /** The layout of the branch that `sent` was meant for, or of all that fit it equally well. */
  layoutOf(sent: JsonObject): Layout {
    this.#jointLayout ??= new Layout(this, this.#objectShapes);
    if (this.#objectShapes.length < 2) return this.#jointLayout;
    const object = asMeant(sent, this.#jointLayout);
    const closest = this.plan.shapes.fitting(this.schema, object);
    // What an open branch takes as it is, is valid, however near it comes to another branch.
    const fitting = this.#objectShapes.filter(
      (shape) => closest.includes(shape) || (isOpenOnPurpose(shape) && this.plan.accepts(shape, object)),
    );
    const name = fitting.map((shape) => this.shapes.indexOf(shape)).join();
    let layout = this.#layouts.get(name);
    if (layout === undefined) {
      layout = new Layout(this, fitting);
      this.#layouts.set(name, layout);
    }
    return layout;
  }

  /** The value that `text` spells, where it is of a declared type and nothing is lost by reading it. */
  unquote(text: string): Json | undefined {
    if (this.#allowsString || text !== text.trim()) return undefined;
    const value = tryParseExact(text);
    if (value === undefined || isTooDeep(value) || !fitsDoubles(value)) return undefined;
    return this.shapes.some((shape) => allowsTypeOf(shape, value)) ? value : undefined;
  }

  /** Whether a list here may hold something to correct. Lists of plain strings are the common case that can't. */
  get correctsItems(): boolean {
    this.#correctsItems ??=
      this.holdsArrays &&
      Array.from({ length: this.#tailIndex + 1 }, (_, index) => this.item(index)).some(
        (item) => item.convertsQuoted || item.holdsObjects || item.holdsArrays,
      );
    return this.#correctsItems;
  }

  item(index: number): Place {
    const at = Math.min(index, this.#tailIndex);
    this.#items[at] ??= this.plan.place(
      this.#arrayShapes.map((shape) => itemSchema(shape, at)),
      this.scope.child(String(at)),
    );
    return this.#items[at];
  }
}

/** `object` with the corrections that every branch would make, since a corrected tag may settle the branch. */
function asMeant(object: JsonObject, joint: Layout): JsonObject {
  const meant: JsonObject = {};
  for (const [key, sent] of Object.entries(object)) {
    const member = joint.byKey.get(key);
    if (member && isOmitted(member, sent)) continue;
    const converted =
      typeof sent === "string" && member?.place.convertsQuoted ? member.place.unquote(sent) : undefined;
    setOwn(meant, key, converted === undefined ? sent : converted);
  }
  return meant;
}

export function isOmitted(member: Member, value: Json): boolean {
  return value === null ? member.omitsNull : member.omitsEmptyString && value === "";
}

function fitsDoubles(value: Json): boolean {
  if (typeof value === "object") return value === null || Object.values(value).every(fitsDoubles);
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
  place: Place;
  /** Gives the default, where there is one. It is not yet a copy. */
  default: (() => Json) | undefined;
  omitsNull: boolean;
  omitsEmptyString: boolean;
}

/** The keys of an object. Where branches tie, a key is known if any knows it, and filled only if all agree. */
export class Layout {
  readonly members: Member[];
  readonly byKey: Map<string, Member>;
  readonly defaulted: Member[];
  readonly #conditional: string[];
  /** The place of every other key, where they are all alike. */
  readonly #others: { place: Place | undefined } | undefined;

  constructor(
    readonly owner: Place,
    readonly shapes: Shape[],
  ) {
    const keys = new Set(shapes.flatMap((shape) => Object.keys(shape.properties ?? {})));
    this.#conditional = conditionalKeys(owner.plan.shapes.root, owner.schema);
    this.members = [...keys].map((key, index) => this.#member(key, index));
    this.byKey = new Map(this.members.map((member) => [member.key, member]));
    this.defaulted = this.members.filter((member) => member.default !== undefined);
    const areAlike =
      [...this.#conditional, ...owner.scope.singledOut].every((key) => keys.has(key)) &&
      !keys.has(ANY_KEY) &&
      shapes.every((shape) => shape.patternProperties === undefined);
    this.#others = areAlike ? { place: this.#placeOf(ANY_KEY) } : undefined;
  }

  /** The place of a key that is no member: a map's entry. Undefined where the key is unknown. */
  entry(key: string): Place | undefined {
    // A handler that merges the map into an object of its own would set that object's prototype.
    if (key === "__proto__") return undefined;
    return this.#others ? this.#others.place : this.#placeOf(key);
  }

  #placeOf(key: string): Place | undefined {
    const isFree = (shape: Shape) => isOpenOnPurpose(shape) || this.#conditional.includes(key);
    const schemas = this.shapes.flatMap<Schema>(
      (shape) => memberSchema(shape, key) ?? (isFree(shape) ? true : []),
    );
    return schemas.length === 0 ? undefined : this.owner.plan.place(schemas, this.owner.scope.child(key));
  }

  #member(key: string, index: number): Member {
    const place = this.#placeOf(key) as Place;
    const [first, ...others] = this.shapes
      .filter((shape) => shape.properties)
      .map((shape) => defaultOf(this.owner.plan.shapes.of(memberSchema(shape, key) ?? true)));
    const hasDefault = first !== undefined && others.every((other) => sameValue(other, first));
    return {
      key,
      token: appendPointer("", key),
      index,
      place,
      default: hasDefault ? (this.owner.plan.computedDefault?.(place.shapes) ?? (() => first)) : undefined,
      omitsNull: place.rules.onNull === "missing" && !place.allowsNull,
      omitsEmptyString: place.rules.onEmptyString === "missing",
    };
  }
}
