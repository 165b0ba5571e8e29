// What a tap tells argproof: one JSON line for each event, appended to a private file before the reply is sent.
// The product imports only the types. The tests check both taps against the schema.
import Type, { type Static, type TProperties } from "typebox";
import type { Json } from "../json/value.js";
import type { Policy } from "../policy/types.js";
import type { Effect, Stack } from "../run/types.js";

/** With the policy of a `defineInput`, which no listing shows. */
export type TappedStack = Stack & { policy?: Policy };

const object = <Members extends TProperties>(members: Members) =>
  Type.Object(members, { additionalProperties: false });
const event = <Name extends string, Members extends TProperties>(type: Name, members: Members) =>
  object({ type: Type.Literal(type), ...members });
const fromRun = <Value>(name: string) => Type.Unsafe<Value>({ $ref: `run.schema.json#/$defs/${name}` });

const id = Type.Union([Type.String(), Type.Number()]);
/** A value, in the tagged text of json/tagged.ts. */
const value = Type.String();
const pointers = Type.Array(Type.String());
const texts = Type.Record(Type.String(), Type.String());

/** An absolute path, and a line and column that count from 1. */
const position = object({ file: Type.String(), line: Type.Integer(), column: Type.Integer() });

/** Why a tap can't promise to stop a call before its handler. */
const notIntercepted = Type.Enum([
  "own-dispatcher",
  "dispatcher-replaced",
  "method-overridden",
  "transport-wrapped",
  "middleware",
  "unknown-tool",
]);

/** Answers each `tools/list`. */
const proofEvent = event("proof", {
  id,
  /** The runtime, SDK and validators: name to exact version, or to "unknown". */
  versions: texts,
  /** The process has no timer or other work pending, so nothing more will come of the calls so far. */
  idle: Type.Optional(Type.Boolean()),
  /** The validator's options, where they can be read. */
  options: Type.Optional(Type.Unsafe<Record<string, Json>>({ type: "object" })),
  tools: Type.Array(
    object({
      name: Type.String(),
      notIntercepted: Type.Optional(notIntercepted),
      stack: fromRun<TappedStack>("Stack"),
      /** Where the user's own code declares the tool, and its fields by pointer. */
      location: Type.Optional(position),
      fields: Type.Optional(Type.Record(Type.String(), position)),
    }),
  ),
  /** Node, in a dry run: how the process was started, by whatever launcher. */
  start: Type.Optional(object({ command: Type.Array(Type.String()), cwd: Type.String(), env: texts })),
  /** Node: the entry file, and those that registered the dispatcher. Declarations are looked for from these. */
  files: Type.Optional(Type.Array(Type.String())),
});

const callEvent = Type.Union([
  event("canary", { id, intercepted: Type.Boolean() }),
  /** The call reached the dispatcher of a tool whose handler entry would be seen. */
  event("dispatched", { id }),
  /** The tap refused a call that it could no longer intercept. */
  event("blocked", { id, notIntercepted }),
  event("step", {
    id,
    stage: Type.Enum(["corrected", "enforced", "validated", "authorized"]),
    value: Type.Optional(value),
    verdict: Type.Optional(Type.Enum(["passed", "failed"])),
    causes: Type.Optional(texts),
  }),
  event("entry", { id, value }),
  /** The server's own validator ran. `output` is absent where it rejected. */
  event("validator", {
    id: Type.Optional(id),
    library: Type.String(),
    input: value,
    output: Type.Optional(value),
  }),
  /** `stack` has the frames in the user's own code, innermost first. */
  event("effect", {
    id: Type.Optional(id),
    effect: fromRun<Effect>("Effect"),
    stack: Type.Optional(Type.Array(position)),
  }),
  /** Python: a call connects to this `host:port`. */
  event("connecting", { id, address: Type.String() }),
  /** `tools/list` failed because this field has no JSON Schema form. */
  event("unlistable", { id, tool: Type.String(), path: Type.String() }),
  /** The keys of the arguments that were read, were looked for in vain, and provably have no use. */
  event("reads", { id, read: pointers, absent: pointers, unused: pointers }),
]);

/** The process's variables, at a listing and at its exit, if they have changed. */
const environmentEvent = event("environment", { variables: texts });

export const tapEvent = Type.Union([proofEvent, callEvent, environmentEvent]);

export type NotIntercepted = Static<typeof notIntercepted>;
export type Position = Static<typeof position>;
export type ProofEvent = Static<typeof proofEvent>;
export type CallEvent = Static<typeof callEvent>;
export type EnvironmentEvent = Static<typeof environmentEvent>;
export type TapEvent = ProofEvent | CallEvent;
