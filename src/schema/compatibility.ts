// Sorts the changes between two listings of a tool by what they do to a caller who wrote for the first.
import { differences } from "../json/changes.js";
import { appendPointer } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { getOwn, isObject, type Json, type JsonObject, sameValue } from "../json/value.js";
import { schemaFaults } from "./faults.js";
import { defaultOf } from "./fields.js";
import { isClosed, membersOf, type Shape, Shapes, typesOf } from "./shapes.js";
import type { Schema } from "./types.js";

/** Gravest first. */
export const IMPACTS = ["breaking", "review", "safe"] as const;
export type Impact = (typeof IMPACTS)[number];

export interface ListingChange {
  impact: Impact;
  /** `keyword` is any other change, which `keyword`, `before` and `after` spell out. */
  kind:
    | "field-removed"
    | "field-added"
    | "now-required"
    | "now-optional"
    | "members-removed"
    | "members-added"
    | "keyword";
  /** The field, as a pointer into the arguments. Empty for the tool as a whole. */
  path: string;
  keyword?: string;
  /** JSON text, absent where there was or is none. */
  before?: string;
  after?: string;
}

export interface Listing {
  inputSchema: Json;
  description?: string;
  annotations?: Json;
}

const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
/** Each can only turn values away, but whether one pattern is narrower than another can't be told. */
const RESTRICTIONS = ["pattern", "format", "multipleOf", "uniqueItems"];

export function changesBetween(before: Listing, after: Listing): ListingChange[] {
  const hints = ({ annotations }: Listing) => (isObject(annotations) ? annotations : {});
  const changes = [
    ...schemaChanges(before.inputSchema, after.inputSchema),
    ...keywordChange("review", "description", before.description, after.description),
    ...differences(hints(before), hints(after)).flatMap((each) =>
      keywordChange("review", each.path.slice(1), each.before, each.after),
    ),
  ];
  return changes.sort((a, b) => IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact));
}

function schemaChanges(before: Json, after: Json): ListingChange[] {
  if (sameValue(before, after)) return [];
  const isReadable = [before, after].every((schema) => schemaFaults(schema).length === 0);
  const [was, is] = [before as Schema, after as Schema];
  const changes = isReadable ? new Comparison(new Shapes(was), new Shapes(is)).of(was, is) : [];
  const isSorted = changes.some(({ impact }) => impact !== "safe");
  // What the comparison doesn't read, such as `not` or `if`, is left to people.
  const isExplained = (path: string) => isSorted || (changes.length > 0 && !UNREAD.test(path));
  return changes.concat(
    differences(before, after)
      .filter(({ path }) => !isExplained(path))
      .flatMap((each) => keywordChange("review", each.path.slice(1), each.before, each.after)),
  );
}

const UNREAD =
  /(?<!\/properties)\/(not|if|then|else|contains|prefixItems|propertyNames|patternProperties|dependen\w+|unevaluated\w+)(\/|$)/;

function keywordChange(impact: Impact, keyword: string, was?: unknown, is?: unknown): ListingChange[] {
  if (sameValue(was as Json, is as Json)) return [];
  const [before, after] = [was, is].map((value) =>
    value === undefined ? value : stringifyExact(value as Json),
  );
  return [{ impact, kind: "keyword", path: "", keyword, before, after }];
}

const below = (key: string, changes: ListingChange[]) =>
  changes.map((change) => ({ ...change, path: appendPointer("", key) + change.path }));

const breaking = (changes: ListingChange[]) => changes.filter(({ impact }) => impact === "breaking").length;

class Comparison {
  readonly #known = new Map<Schema, Map<Schema, ListingChange[]>>();

  constructor(
    readonly before: Shapes,
    readonly after: Shapes,
  ) {}

  /** Paths are relative to the two schemas. A pair is compared once, which also ends a recursive schema. */
  of(before: Schema, after: Schema): ListingChange[] {
    const known = this.#known.get(before) ?? new Map<Schema, ListingChange[]>();
    this.#known.set(before, known);
    if (!known.has(after)) {
      known.set(after, []);
      const changes = this.#ofField(this.before.of(before), this.after.of(after));
      known.set(
        after,
        [...new Map(changes.map((each) => [JSON.stringify(each), each])).values()].slice(0, MOST_CHANGES),
      );
    }
    return known.get(after) as ListingChange[];
  }

  #ofField(was: Shape[], is: Shape[]): ListingChange[] {
    const [oldDefault, newDefault] = [defaultOf(was), defaultOf(is)];
    const described = (shapes: Shape[]) => shapes.find((shape) => shape.description)?.description;
    const common = [
      ...keywordChange(oldDefault === undefined ? "review" : "breaking", "default", oldDefault, newDefault),
      ...keywordChange("review", "description", described(was), described(is)),
    ];
    const [oldMembers, newMembers] = [allMembers(was), allMembers(is)];
    if (oldMembers && newMembers) return [...memberChanges(oldMembers, newMembers), ...common];

    const [oldTypes, newTypes] = [allTypes(was), allTypes(is)];
    const isNarrower = !allowsTypes(newTypes, oldTypes);
    const typeChange = keywordChange(isNarrower ? "breaking" : "safe", "type", oldTypes, newTypes);
    // Each old alternative is compared with the new one that keeps most of it.
    const kept = was.flatMap((old) => {
      const options = is.filter((shape) => overlap(typesOf(old), typesOf(shape)));
      const ranked = options.map((shape) => this.#ofShape(old, shape));
      return ranked.sort((a, b) => breaking(a) - breaking(b) || a.length - b.length)[0] ?? [];
    });
    return [...typeChange, ...kept, ...common];
  }

  #ofShape(was: Shape, is: Shape): ListingChange[] {
    const [a, b] = [was as JsonObject, is as JsonObject];
    const bound = (sign: number) => (keyword: string) => {
      const isTighter = b[keyword] !== undefined && !(sign * Number(b[keyword]) <= sign * Number(a[keyword]));
      return keywordChange(isTighter ? "breaking" : "safe", keyword, a[keyword], b[keyword]);
    };
    const restriction = (keyword: string) =>
      keywordChange(
        !b[keyword] ? "safe" : a[keyword] ? "review" : "breaking",
        keyword,
        a[keyword],
        b[keyword],
      );
    const [oldMembers, newMembers] = [membersOf(was), membersOf(is)];
    const schemaAt = (value: Json | undefined) => (isObject(value) ? (value as Schema) : true);
    const inner = (key: string, keyword: string) =>
      isObject(a[keyword]) || isObject(b[keyword])
        ? below(key, this.of(schemaAt(a[keyword]), schemaAt(b[keyword])))
        : [];
    return [
      ...(oldMembers && newMembers
        ? memberChanges(oldMembers, newMembers)
        : keywordChange(newMembers ? "breaking" : "safe", "enum", oldMembers, newMembers)),
      ...LOWER_BOUNDS.flatMap(bound(1)),
      ...UPPER_BOUNDS.flatMap(bound(-1)),
      ...RESTRICTIONS.flatMap(restriction),
      ...(isClosed(was) === isClosed(is)
        ? inner("*", "additionalProperties")
        : keywordChange(
            isClosed(is) ? "breaking" : "safe",
            "additionalProperties",
            !isClosed(was),
            !isClosed(is),
          )),
      ...this.#ofProperties(was, is),
      ...inner("0", "items"),
    ];
  }

  #ofProperties(was: Shape, is: Shape): ListingChange[] {
    return Object.keys({ ...was.properties, ...is.properties }).flatMap((key) => {
      const [old, now] = [getOwn(was.properties, key), getOwn(is.properties, key)];
      const [wasRequired, isRequired] = [was, is].map(({ required = [] }) => required.includes(key));
      const change = (impact: Impact, kind: ListingChange["kind"]) =>
        below(key, [{ impact, kind, path: "" }]);
      if (now === undefined) return change("breaking", "field-removed");
      const inside = old === undefined ? [] : below(key, this.of(old, now));
      if (isRequired && !wasRequired) return [...change("breaking", "now-required"), ...inside];
      if (old === undefined) return change("safe", "field-added");
      return wasRequired && !isRequired ? [...change("safe", "now-optional"), ...inside] : inside;
    });
  }
}

/** A definition that many fields share would repeat its changes at each. */
const MOST_CHANGES = 200;

function memberChanges(was: Json[], is: Json[]): ListingChange[] {
  const texts = (members: Json[]) => new Set(members.map((member) => stringifyExact(member)));
  const only = (a: Set<string>, b: Set<string>) => [...a].filter((member) => !b.has(member)).join(", ");
  const [before, after] = [only(texts(was), texts(is)), only(texts(is), texts(was))];
  return [
    ...(before ? [{ impact: "breaking", kind: "members-removed", path: "", before } as const] : []),
    ...(after ? [{ impact: "safe", kind: "members-added", path: "", after } as const] : []),
  ];
}

/** Undefined where some alternative is no list of values. */
function allMembers(shapes: Shape[]): Json[] | undefined {
  const lists = shapes.map(membersOf);
  return lists.includes(undefined) ? undefined : (lists as Json[][]).flat();
}

/** Undefined stands for any type. */
function allTypes(shapes: Shape[]): string[] | undefined {
  const lists = shapes.map(typesOf);
  return lists.includes(undefined) ? undefined : [...new Set((lists as string[][]).flat())].sort();
}

function allowsTypes(allowed: string[] | undefined, types: string[] | undefined): boolean {
  const allows = (type: string) =>
    allowed?.includes(type) || (type === "integer" && allowed?.includes("number"));
  return allowed === undefined || (types?.every(allows) ?? false);
}

function overlap(a: string[] | undefined, b: string[] | undefined): boolean {
  const family = (type: string) => (type === "integer" ? "number" : type);
  return !a || !b || a.some((type) => b.map(family).includes(family(type)));
}
