import { expect, test } from "vitest";
import { Reference } from "../../src/schema/reference.js";
import { withEffects } from "../../src/trace/effects/read-effects.js";

const reference = new Reference({
  type: "object",
  properties: { name: { type: "string" }, force: { type: "boolean" }, limit: { type: "integer" } },
  required: ["name"],
});
const request = (target) => ({ type: "effect", effect: { kind: "http", target } });

/** The traces of `samples`, given as id to [path, arguments], where `handler` gives each call's events. */
function tracesOf(samples, handler) {
  const calls = Object.entries(samples).map(([sample, [path, args]]) => {
    const facts = { sample, path, sent: JSON.stringify(args), valid: reference.isValid(args) };
    const reply = { outcome: "error", evidence: "response", reply: "isError", detail: "no" };
    const trace = { ...facts, ...reply, steps: Object.freeze([]), changes: Object.freeze([]) };
    return { trace: Object.freeze(trace), events: handler(args) };
  });
  return Object.fromEntries(withEffects(calls, reference).map((trace) => [trace.sample, trace]));
}

const SAMPLES = {
  base: [undefined, { name: "ada" }],
  on: ["/force", { name: "ada", force: true }],
  off: ["/force", { name: "ada", force: false }],
  quoted: ["/force", { name: "ada", force: "false" }],
  ten: ["/limit", { name: "ada", limit: 10 }],
  word: ["/limit", { name: "ada", limit: "many" }],
  nameless: ["/name", {}],
};
const careless = ({ name, force, limit }) => [
  request(`GET https://x.test/${name}?${force ? "force" : ""}${limit ? `&limit=${limit}` : ""}`),
];

test("an invalid value with the actions of a valid one was read as that one", () => {
  expect(tracesOf(SAMPLES, careless).quoted.changes).toMatchObject([
    { path: "/force", before: '"false"', after: "true", inferred: { sameAs: "on" } },
  ]);
});

test("an invalid value that goes out is carried, as it came or garbled", () => {
  const { word, nameless } = tracesOf(SAMPLES, careless);
  expect(word).toMatchObject({ outcome: "handled", evidence: "effect", carried: [{ path: "/limit" }] });
  expect(nameless.carried).toEqual([{ path: "/name", as: "undefined" }]);
});

test("a token request before the check is not the tool's work", () => {
  const token = request("POST https://auth.test/token");
  const { base, word } = tracesOf(SAMPLES, (args) =>
    reference.isValid(args) ? [token, ...careless(args)] : [token],
  );
  expect(base.effects).toEqual([{ kind: "http", target: "GET https://x.test/ada?" }]);
  expect(word).toMatchObject({ outcome: "error", evidence: "response" });
});

test("the server's own validator shows a rejection and a filled default", () => {
  const { base, word } = tracesOf(SAMPLES, (args) => [
    {
      type: "validator",
      input: JSON.stringify(args),
      output: reference.isValid(args) ? JSON.stringify({ limit: 5, ...args }) : undefined,
    },
  ]);
  expect(word).toMatchObject({ outcome: "rejected", evidence: "validator" });
  expect(base.changes).toMatchObject([{ path: "/limit", kind: "filled", after: "5" }]);
});
