import fc from "fast-check";
import { expect, test } from "vitest";
import { makeSamples } from "../../src/samples/make.js";
import { Reference } from "../../src/schema/reference.js";
import { followTool } from "../../src/trace/uses/follow-tool.js";
import { isWrite } from "../../src/trace/uses/in-use.js";

const TEXT = { type: "string" };
const get = (path) => ({ kind: "http", target: `GET https://x.test${path}` });
const post = (body) => ({ kind: "http", target: "POST https://x.test/", body: JSON.stringify(body) });
const command = (...words) => ({ kind: "process", target: words.join(" "), words });

/** Follows a tool with these properties, whose handler gives each valid call's `effects` and `reply`. */
function follow(properties, handler, required = []) {
  const reference = new Reference({ type: "object", properties, required, additionalProperties: false });
  const { samples } = makeSamples([{ tool: "t", reference, written: [], generates: true }]).get("t");
  const calls = samples
    .filter(({ valid }) => valid)
    .map(({ id, text, ...sample }) => {
      const { effects = [], reply = "ok" } = handler(JSON.parse(text ?? "{}"));
      const trace = { ...sample, sample: id, sent: text, outcome: "handled", reply: "success", effects };
      const events = effects.map((effect) => ({ type: "effect", effect }));
      return { trace, events, result: { content: [{ type: "text", text: reply }] } };
    });
  const { fields, uses } = followTool(
    calls.map(({ trace }) => trace),
    calls,
    reference,
  );
  const usesOf = (id) => [...uses].find(([{ sample }]) => sample === id)?.[1];
  return { fields, usesOf, everything: JSON.stringify([fields, [...uses.values()]]) };
}

test("a place survives an optional segment before it", () => {
  const { fields } = follow(
    { team: TEXT, id: TEXT },
    ({ team, id }) => ({
      effects: [get(`${team ? `/teams/${encodeURIComponent(team)}` : ""}/items/${encodeURIComponent(id)}`)],
    }),
    ["id"],
  );
  expect(fields).toEqual([
    { path: "/team", use: "forwarded", place: "path" },
    { path: "/id", use: "forwarded", place: "path" },
  ]);
});

test("a word of a command is named after its flag, and shows the default", () => {
  const { fields } = follow({ space: TEXT }, ({ space = "main" }) => ({
    effects: [command("tool", "get", "-n", space, "-o", "json")],
  }));
  expect(fields).toEqual([{ path: "/space", use: "forwarded", place: "command -n", whenMissing: '"main"' }]);
});

test("a request that comes only once does not move the others", () => {
  let calls = 0;
  const { fields } = follow({ limit: { type: "integer" } }, ({ limit = 7 }) => ({
    effects: [...(calls++ === 0 ? [get("/me?limit=99")] : []), get(`/items?limit=${limit}`)],
  }));
  expect(fields).toEqual([{ path: "/limit", use: "forwarded", place: "query limit", whenMissing: "7" }]);
});

test("a counter in the request and in the reply is no field's doing", () => {
  let calls = 0;
  const { fields } = follow({ note: TEXT }, () => ({
    effects: [post({ serial: ++calls })],
    reply: `call ${calls}`,
  }));
  expect(fields).toEqual([{ path: "/note", use: "not-seen", reason: "no-change" }]);
});

test("the text of a reply or a header is never kept", () => {
  const { fields, everything } = follow(
    { user: TEXT, key: TEXT },
    ({ user = "private-name", key = "private-key" }) => ({
      effects: [{ ...get("/"), headers: { "x-key": key } }],
      reply: JSON.stringify({ user }),
    }),
  );
  expect(fields.map(({ place }) => place)).toEqual(["reply", "header x-key"]);
  expect(everything).not.toContain("private");
});

test("a number that Go writes with an exponent is garbled", () => {
  const asGo = (number) => (number < 1e6 ? number : number.toExponential().replace("e+", "e+0"));
  const { usesOf } = follow(
    { id: { type: "integer" } },
    ({ id }) => ({ effects: [get(`/items/${asGo(id)}`)] }),
    ["id"],
  );
  expect(usesOf("t/id:seven-digits")).toMatchObject([{ garbled: "1.234567e+06" }]);
});

test("any field that is sent on as it came is found, at any depth, and shows no damage", () => {
  const { field } = fc.letrec((tie) => ({
    field: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        TEXT,
        { type: "integer" },
        { type: "boolean" },
        { enum: ["on", "off"] },
        { type: "string", format: "date" },
      ),
      tie("field").map((items) => ({ type: "array", items })),
      tie("field").map((inner) => ({ type: "object", properties: { inner }, additionalProperties: false })),
    ),
  }));
  fc.assert(
    fc.property(field, field, fc.subarray(["a", "b"]), (a, b, required) => {
      const { fields, everything } = follow(
        { a, b },
        (args) => ({ effects: [post({ data: args })] }),
        required,
      );
      for (const { path, use, place, whenMissing } of fields) {
        expect([path, use, whenMissing]).toEqual([path, "forwarded", undefined]);
        expect(place).toMatch(`body data${path.slice(0, 2)}`);
      }
      expect(everything).not.toMatch(/garbled|unescaped|itemsKept/);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a POST and a command are writes unless the tool only reads", () => {
  const effects = [get("/"), post({}), command("ls"), { kind: "http", target: "DELETE https://x.test/" }];
  expect(effects.map((effect) => isWrite(effect, {}))).toEqual([false, true, true, true]);
  expect(effects.map((effect) => isWrite(effect, { readOnly: true }))).toEqual([false, false, false, true]);
});
