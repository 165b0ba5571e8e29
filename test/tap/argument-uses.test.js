// The analysis of a handler's source, on functions that are compiled here, so that Vitest doesn't rewrite them.
import { createRequire } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod3";
import { root } from "../support/cli.js";

const { addUses } = createRequire(import.meta.url)(join(root, "dist/argument-uses.cjs"));

/** `source` ends in the function to read. `out` stands for the outside world. */
const compile = (source, out = console.log) =>
  new Function("z", "out", source.replace(/^(.*;\n)?/s, "$&return "))(z, out);

/** Which of the keys `a` and `b` have no use. */
function unusedBy(code) {
  const uses = { whole: new Set(), tested: new Set(), named: new Set() };
  addUses(uses, "mine", code);
  const used = [...uses.whole, ...uses.tested];
  return ["a", "b"].filter((key) => !uses.whole.has("") && !used.some((path) => path.split("/")[1] === key));
}

const unusedByHandler = (source) => unusedBy({ handlers: [compile(source)] });

describe("in a handler", () => {
  test.each([
    "({ a }) => out(a)",
    "({ a, b = 5 }) => out(a)",
    "async (args) => { const { a, b } = args ?? {}; await out(a); }",
    "(args) => { const b = args.b; out(args['a'], { b: 1 }.b); }",
    "({ a, b }) => [1].map((b) => out(a, b))",
    "(args) => { if (!args || typeof args !== 'object') return; out(args?.a); }",
    "const inner = ({ a }) => out(a);\nasync (...all) => { try { return await inner(...all); } catch {} }",
    "const inner = ({ a }) => out(a);\nfunction () { return inner.apply(this, arguments); }",
    "const api = { run(args) { return this.send(args); }, send: ({ a }) => out(a) };\napi.run.bind(api)",
    "const run = ({ a }) => out(a), exports = { run };\n(args) => (0, exports.run)(args)",
    "const run = ({ args }) => out(args.a);\n(args, extra) => run({ args, extra })",
    "const S = z.object({ a: z.string(), b: z.int().default(1) });\n(args) => out(S.safeParse(args).data.a)",
  ])("b is unused: %s", (source) => expect(unusedByHandler(source)).toEqual(["b"]));

  test.each([
    "({ a, ...rest }) => out(a)",
    "(args) => out({ ...args })",
    "(args) => out(args)",
    "(args) => args",
    "(args) => { for (const key in args) out(key); }",
    "(args) => ['a', 'b'].map((key) => out(args[key]))",
    "(args) => out(args.a, 'b' in args)",
    "({ a, b }) => { if (b) out(a); }",
    "({ a, b }) => { switch (b) { case 1: out(a); } }",
    "({ a, b }) => out(a + b)",
    "({ a, b, c = b }) => out(a, c)",
    "({ a, b }) => out(a, eval('b'))",
    "function ({ a }) { out(a, arguments[0].b); }",
    "(args) => { let copy; copy = args; out(copy); }",
    "(args) => { var copy = args; { var copy; } out(copy); }",
    "(args) => { const box = {}; box.args = args; out(box); }",
    "(args) => { const box = { args, get b() { return this.args.b; } }; out(args.a, box.b); }",
    "(args) => { out(() => later.b); const later = args; out(args.a); }",
    "(args) => { if (args.a) { function late() { out(args.b); } } late(); }",
    "(args) => { return first(); function first() { return out(args.a, args.b); } }",
    "(args) => new (class { field = args.b; method() { return args.a; } })()",
    "(args) => Promise.resolve(args).then(({ a, b }) => out(a, b))",
    "const same = async (x) => x;\n(args) => same(args).then(out)",
    "const loop = (x, n) => (n ? loop(x, n - 1) : out(x.a, x.b));\n(args) => loop(args, 3)",
    "let run = () => {};\n(args) => { run = out; run(args); }",
    "const run = (first, second) => out(second);\n(args) => run(...[1], args)",
    "const run = (first, second) => out(second);\nrun.bind(null, 1)",
    "const run = new Proxy(() => {}, { apply: (_, __, all) => out(all) });\n(args) => run(args)",
    "const lib = { get run() { out(); return out; } };\n(args) => lib.run(args)",
    "const S = z.object({ a: z.string(), b: z.string() }).transform(({ a, b }) => ({ a: a + b }));\n(args) => out(S.parse(args).a)",
  ])("nothing is unused: %s", (source) => expect(unusedByHandler(source)).toEqual([]));
});

describe("in a dispatcher", () => {
  const unusedIn = (before, body) =>
    unusedBy({
      dispatcher: compile(`${before};\n({ params }) => { let { name, arguments: args } = params; ${body} }`),
    });

  test.each([
    [
      "",
      "switch (name) { case 'other': return out(args); case 'mine': out(args.a); break; default: out(args); }",
    ],
    ["", "if (name === 'mine') return out(args.a); out(args);"],
    [
      "const Names = { OTHER: 'other' }",
      "if (params.name === Names.OTHER && args) out(args); else out(args.a);",
    ],
    ["const tools = { mine: ({ a }) => out(a), other: out }", "return tools[name](args);"],
    [
      "const tools = new Map([['mine', { run: ({ a }) => out(a) }]])",
      "const tool = tools.get(name); tool.run(args);",
    ],
  ])("another tool's use doesn't count: %s; %s", (before, body) =>
    expect(unusedIn(before, body)).toEqual(["b"]),
  );

  test.each([
    "switch (name) { case 'mine': out(args.a); case 'other': out(args.b); }",
    "switch (name) { case 'other': break; default: out(args.a, args.b); }",
    "name = name.replace('mine', 'other'); if (name === 'other') out(args);",
    "params.name = 'other'; if (params.name === 'other') out(args);",
    "if (name === 'other' || out()) out(args);",
    "if (name === 'mine') { if (out()) return; } out(args);",
    "out(params)",
  ])("nothing is unused: %s", (body) => expect(unusedIn("", body)).toEqual([]));
});

describe("a declared input", () => {
  const unusedWith = (input) => unusedBy({ input, handlers: [compile("({ a }) => out(a)")] });

  test.each([
    ["zod 4", z.strictObject({ a: z.string(), b: z.array(z.string().trim()).optional() })],
    ["zod 3", z3.object({ a: z3.string(), b: z3.array(z3.number()).default([]) })],
    ["a shape", { a: z.string(), b: z.enum(["x"]) }],
    ["JSON Schema", { type: "object", properties: { b: {} } }],
  ])("that only checks is no use: %s", (_, input) => expect(unusedWith(input)).toEqual(["b"]));

  test.each([
    ["a literal", z.object({ b: z.literal(true) })],
    ["a refined field", z3.object({ b: z3.boolean().refine(Boolean) })],
    ["a refined object", z.object({ b: z.string() }).superRefine(() => {})],
    ["a transform", z3.object({ b: z3.string() }).transform(({ b }) => ({ a: b }))],
    ["a library that is not read", v.object({ b: v.string() })],
  ])("may be a use: %s", (_, input) => expect(unusedWith(input)).toEqual([]));
});

test("changing a key that is called unused never changes what a random handler does", () => {
  const { statement } = fc.letrec((tie) => {
    const join = (parts, format) => fc.tuple(...parts.map(tie)).map((each) => format(...each));
    const name = fc.constantFrom("args", "x", "y");
    return {
      name,
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom("args", "x", "y", "args.a", "args.b", "0", "1"),
        join(["value"], (a) => `(${a})?.a`),
        join(["value"], (a) => `(${a})?.b`),
        join(["value", "value"], (a, b) => `({ a: ${a}, b: ${b} })`),
        join(["value", "value"], (a, b) => `(${a} || ${b})`),
        join(["value", "value"], (a, b) => `(${a} && ${b})`),
        join(["value", "value"], (a, b) => `(${a} === ${b})`),
        join(["value", "value", "value"], (a, b, c) => `(${a} ? ${b} : ${c})`),
        join(["name", "value", "value"], (each, a, b) => `((${each}) => ${a})(${b})`),
        join(["value"], (a) => `second(0, ${a})`),
      ),
      statement: fc.oneof(
        { maxDepth: 3 },
        join(["value"], (a) => `out((${a})?.a);`),
        join(["value"], (a) => `return ${a};`),
        join(["name", "value"], (each, a) => `${each} = ${a};`),
        join(["value", "value"], (a, b) => `(${a}).a = ${b};`),
        join(["value", "statement"], (a, then) => `{ let x = ${a}; ${then} }`),
        join(["value", "statement"], (a, then) => `{ let { b: y = 2 } = ${a}; ${then} }`),
        join(
          ["value", "statement", "statement"],
          (a, then, other) => `if (${a}) { ${then} } else { ${other} }`,
        ),
        join(["statement", "statement"], (first, next) => `${first} ${next}`),
      ),
    };
  });
  const sourceOf = (body) => `const second = (_, value) => value;\n(args, x, y) => { ${body} }`;
  /** Undefined where the handler throws, as on a member of undefined. */
  function behaviour(body, args) {
    const seen = [];
    try {
      const out = (value) => seen.push(JSON.stringify(value));
      out(compile(sourceOf(body), out.bind())(args));
      return seen;
    } catch {
      return undefined;
    }
  }
  const property = fc.property(statement, (body) => {
    for (const key of unusedByHandler(sourceOf(body))) {
      const results = [0, 1, { a: 7, b: 8 }].map((value) => behaviour(body, { a: 1, b: 1, [key]: value }));
      expect(new Set(results.filter(Boolean).map((each) => JSON.stringify(each))).size).toBeLessThan(2);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
