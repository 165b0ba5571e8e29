import fc from "fast-check";
import { expect, test } from "vitest";
import { deidentify } from "../../src/privacy/deidentify.ts";
import { Conversation } from "../../src/proxy/conversation.ts";
import { withVerdict } from "../../src/samples/make.ts";
import { Reference } from "../../src/schema/reference.ts";
import { changesBy } from "../../src/trace/changes.ts";
import { emptyTrace } from "../../src/trace/empty-trace.ts";

const reference = new Reference({
  type: "object",
  properties: {
    a: { type: "array", items: { $ref: "#" }, uniqueItems: true },
    map: { type: "object", additionalProperties: { $ref: "#" }, propertyNames: { maxLength: 3 } },
    closed: { type: "object", properties: { a: { type: "integer" } }, additionalProperties: false },
    either: {
      anyOf: [
        { type: "object", patternProperties: { "^S": { type: "null" } } },
        { format: "email", type: "string" },
      ],
    },
  },
});

test("no key or value of the caller's, or of the handler's, is kept", () => {
  const key = fc.constantFrom(
    "a",
    "map",
    "closed",
    "either",
    "$argproof",
    "value",
    "SECRET",
    "x/SECRET",
    "987654",
  );
  const { members } = fc.letrec((tie) => ({
    members: fc.dictionary(key, tie("any"), { maxKeys: 3, noNullPrototype: true }),
    any: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("SECRET", 987654, null),
      tie("members"),
      fc.array(tie("any"), { maxLength: 2 }),
    ),
  }));
  fc.assert(
    fc.property(members, members, fc.constantFrom(reference, undefined), (sent, got, schema) => {
      const trace = emptyTrace(
        withVerdict({ id: "", tool: "t", text: JSON.stringify(sent), origin: "recorded" }, schema),
        "direct",
        "handled",
      );
      Object.assign(trace, {
        received: JSON.stringify(got),
        changes: changesBy("server", sent, got, schema),
        detail: "SECRET",
      });
      expect(JSON.stringify(deidentify(trace, schema))).not.toMatch(/SECRET|987654/);
    }),
    { seed: 4, numRuns: 2000 },
  );
});

const lines = (...messages) =>
  Buffer.from(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
const call = (id, n) => ({ id, method: "tools/call", params: { name: "t", arguments: { n } } });

test("calls are told apart when an id is used again, and from the server's own requests", () => {
  const calls = new Conversation().follow({
    host: lines(call(1, 1), call(1, 2), [call("1", 3)], { id: 1, result: {} }),
    server: lines({ id: 1, method: "ping" }, { id: 1, error: { code: -1 } }, { id: 1, result: {} }),
    events: [
      { type: "dispatched", id: 1 },
      { type: "dispatched", id: 1 },
      { type: "entry", id: 1, value: "{}" },
    ],
    unanswered: { type: "timeout" },
  });
  expect(calls.map(({ text, reply, events }) => [text, reply.type, events.length])).toEqual([
    ['{"n":1}', "error", 1],
    ['{"n":2}', "result", 2],
    ['{"n":3}', "timeout", 0],
  ]);
});
