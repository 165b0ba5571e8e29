// The type of what a handler gets, from its declaration and policy.

/** The part of a Standard Schema that carries its types. */
interface StandardSchema<In = unknown, Out = unknown> {
  readonly "~standard": { readonly types?: { readonly input: In; readonly output: Out } | undefined };
}

export type Args<Declared, Policy = unknown> = 0 extends 1 & Declared
  ? Record<string, unknown>
  : Declared extends StandardSchema<infer In, infer Out>
    ? Filled<In, Out, Policy>
    : Declared extends Record<string, StandardSchema>
      ? Filled<OfShape<Declared, "input">, OfShape<Declared, "output">, Policy>
      : OfRoot<OfSchema<Declared, Declared, MayKeep<Policy>>>;

/** The `structuredContent` that an output schema asks for. JSON Schema's defaults may be left out of it. */
export type Structured<Declared> = undefined extends Declared
  ? unknown
  : Declared extends StandardSchema | Record<string, StandardSchema>
    ? Args<Declared>
    : Args<Declared, { onMissing: "keep" }>;

type OfRoot<T> = unknown extends T ? Record<string, unknown> : T;

type Flat<T> = { [Key in keyof T]: T[Key] } & {};

/** Whether `onMissing: "keep"` is, or may be, set anywhere. Then no default is counted on. */
type MayKeep<Policy> = "keep" extends OnMissing<Policy> | OnMissing<Overrides<Policy>> ? true : false;
type OnMissing<Rules> = Rules extends unknown ? Rules["onMissing" & keyof Rules] : never;
type Overrides<Policy> = Values<NonNullable<Policy["fields" & keyof Policy]>>;
type Values<T> = T[keyof T];

type Filled<In, Out, Policy> = MayKeep<Policy> extends true ? Unfilled<In, Out> : Out;

type OptionalKeys<T> = T extends object
  ? { [Key in keyof T]-?: undefined extends T[Key] ? Key : never }[keyof T]
  : never;
type At<T, Key> = T extends object ? T[Key & keyof T] : never;

/** `Out`, with each key optional that `In` may leave out. */
type Unfilled<In, Out> = Out extends readonly (infer Item)[]
  ? Item[] extends Out
    ? Unfilled<At<In, number>, Item>[]
    : Out
  : Out extends Record<string, unknown>
    ? Flat<
        { [Key in keyof Out as Exclude<Key, OptionalKeys<In>>]: Unfilled<At<In, Key>, Out[Key]> } & {
          [Key in keyof Out as Extract<Key, OptionalKeys<In>>]?: Unfilled<At<In, Key>, Out[Key]>;
        }
      >
    : Out;

type OfShape<
  Shape extends Record<string, StandardSchema>,
  Side extends "input" | "output",
> = UndefinedAsOptional<{
  -readonly [Key in keyof Shape]: NonNullable<Shape[Key]["~standard"]["types"]>[Side];
}>;

type UndefinedAsOptional<T> = Flat<Omit<T, OptionalKeys<T>> & Partial<Pick<T, OptionalKeys<T> & keyof T>>>;

/** JSON Schema, written in place or `as const`. What it can't read is `unknown`. */
type OfSchema<Schema, Root, Keeps> = Schema extends { const: infer Value }
  ? Value
  : Schema extends { enum: readonly (infer Value)[] }
    ? Value
    : Schema extends { $ref: `#/${infer Group}/${infer Name}` }
      ? OfSchema<At<At<Root, Group>, Name> extends never ? unknown : At<At<Root, Group>, Name>, Root, Keeps>
      : Schema extends { properties: object }
        ? OfType<Schema extends { type: infer Type } ? Type : "object", Schema, Root, Keeps>
        : Schema extends { anyOf: readonly (infer Branch)[] } | { oneOf: readonly (infer Branch)[] }
          ? OfSchema<Branch, Root, Keeps>
          : Schema extends { type: infer Type }
            ? OfType<Type, Schema, Root, Keeps>
            : unknown;

interface Scalars {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type OfType<Type, Schema, Root, Keeps> = Type extends readonly (infer Each)[]
  ? OfType<Each, Schema, Root, Keeps>
  : Type extends keyof Scalars
    ? Scalars[Type]
    : Type extends "array"
      ? Schema extends { items: infer Item; prefixItems?: undefined }
        ? OfSchema<Item, Root, Keeps>[]
        : unknown[]
      : Type extends "object"
        ? OfObject<Schema, Root, Keeps>
        : unknown;

type OfObject<Schema, Root, Keeps> = Schema extends { properties: infer Fields }
  ? Flat<
      { -readonly [Key in keyof Fields]?: OfSchema<Fields[Key], Root, Keeps> } & {
        -readonly [Key in keyof Fields & Present<Schema, Fields, Keeps>]: OfSchema<Fields[Key], Root, Keeps>;
      }
    >
  : Schema extends { additionalProperties: infer Entry extends object }
    ? { [key: string]: OfSchema<Entry, Root, Keeps> }
    : Record<string, unknown>;

type Present<Schema, Fields, Keeps> =
  | (Schema extends { required: readonly (infer Key)[] } ? (string extends Key ? never : Key) : never)
  | (Keeps extends true
      ? never
      : Values<{ [Key in keyof Fields]: Fields[Key] extends { default: unknown } ? Key : never }>);
