import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/common/errors.ts";
import { parseLayer } from "../../src/layers/names.ts";
import { argproof } from "../support/cli.js";
import { compare, FROM_FILES, findingsOf, project, samplesOf, traceOf, truth } from "./support.js";

const limit = truth.tools.limit_required;
const [TEN, TWENTY, FAILS] = ['{"limit":10}', '{"limit":20}', "rejected"];

const TABLE = {
  "{}": [FAILS, TWENTY, TWENTY],
  '{"limit":null}': [FAILS, FAILS, TWENTY],
  '{"limit":0}': [FAILS, FAILS, FAILS],
  '{"limit":10}': [TEN, TEN, TEN],
  '{"limit":"10"}': [FAILS, FAILS, FAILS],
  '{"limit":""}': [FAILS, FAILS, TWENTY],
};

test("the three settings of useDefaults give Ajv's table for limit", async () => {
  const layers = ["ajv", "ajv:defaults", "ajv:empty"];
  const { run, code } = await compare(
    project({ limit }, samplesOf("limit", ...Object.keys(TABLE))),
    layers.join(),
  );
  const row = (sample) => layers.map((via) => traceOf(run, sample, via)).map((t) => t.received ?? t.outcome);
  expect(Object.fromEntries(Object.keys(TABLE).map((sample) => [sample, row(sample)]))).toEqual(TABLE);
  expect(run.layers.map(({ options }) => options.useDefaults)).toEqual([false, true, "empty"]);
  expect(run.layers[0].versions.ajv).toMatch(/^8\.\d+\.\d+$/);
  expect(traceOf(run, '{"limit":null}', "ajv:empty")).toMatchObject({
    evidence: "validator",
    steps: [
      { layer: "ajv:empty", stage: "corrected", value: TWENTY },
      { layer: "ajv:empty", stage: "validated", verdict: "passed" },
    ],
    changes: [
      {
        path: "/limit",
        kind: "replaced",
        layer: "ajv:empty",
        before: "null",
        after: "20",
        cause: "useDefaults",
      },
    ],
  });
  expect(findingsOf(run, "rejection-overwritten").map(({ layer, samples }) => [layer, samples])).toEqual([
    ["ajv:defaults", ["{}"]],
    ["ajv:empty", ["{}", '{"limit":null}', '{"limit":""}']],
  ]);
  expect(code).toBe(1);
});

test("options combine, and each change names the option that made it", async () => {
  const text = '{"query":5,"extra":1,"options":{"pageSize":"0"}}';
  const samples = samplesOf("search", text, text.replace('"0"', '"7"'));
  const { run } = await compare(
    project({ search: truth.tools.nested_search }, samples),
    "ajv:defaults+coerce+strip",
  );
  const [rejected, passed] = run.traces;
  expect(passed.received).toBe('{"query":"5","options":{"pageSize":7,"deep":false},"sort":"asc"}');
  expect(Object.fromEntries(passed.changes.map(({ path, cause }) => [path, cause]))).toEqual({
    "/query": "coerceTypes",
    "/extra": "removeAdditional",
    "/options/pageSize": "coerceTypes",
    "/options/deep": "useDefaults",
    "/sort": "useDefaults",
  });
  expect(rejected).toMatchObject({ outcome: "rejected", detail: "options/pageSize must be >= 1" });
});

test("a draft-07 tuple is read in its own dialect", async () => {
  const pair = { type: "array", items: [{ type: "string" }, { type: "integer" }] };
  const schema = { $schema: "http://json-schema.org/draft-07/schema#", type: "object", properties: { pair } };
  const { run } = await compare(
    project({ t: schema }, samplesOf("t", '{"pair":["a",1]}', '{"pair":[1,1]}')),
    "ajv",
  );
  expect(run.traces.map(({ outcome }) => outcome)).toEqual(["handled", "rejected"]);
});

test("a schema that Ajv can't compile leaves its tool inconclusive, and the others go on", async () => {
  const odd = { type: "object", properties: { name: { type: "string", pattern: "^a\\-b$" } } };
  const samples = [...samplesOf("odd", '{"name":"a-b"}'), ...samplesOf("limit", TEN)];
  const { run, code } = await compare(project({ odd, limit }, samples), "ajv");
  expect(run.traces.map(({ outcome }) => outcome)).toEqual(["error", "handled"]);
  expect(run.tools[0].notices.at(-1).reason).toContain("Ajv can't use the schema");
  expect(code).toBe(3);
});

test.each([
  ["langchian", 'Did you mean "langchain"?'],
  ["ajv:default", 'Did you mean "defaults"?'],
  ["vercel:strict", 'vercel has no option "strict". It takes none.'],
  ["ajv:defaults+empty", "both set useDefaults"],
  ["mastra@file:..", "has no option"],
  ["mastra@../folder", "needs a version such as"],
  ["ajv@6.12.6", "needs Ajv 8 or later"],
  ["./nowhere.mjs", "There is no adapter file"],
])("%s is refused with its cause", async (name, cause) => {
  const cwd = project({ limit }, samplesOf("limit", TEN));
  const { code, stderr } = await argproof(["compare", ...FROM_FILES, "--through", name], { cwd });
  expect(stderr).toContain(cause);
  expect(code).toBe(2);
});

test("a version may come before or after the options", () => {
  const strict = { name: "openai-agents", version: "0.1.0", options: { convertSchemasToStrict: true } };
  expect(parseLayer("openai-agents:strict@0.1.0")).toMatchObject(strict);
  expect(parseLayer("openai-agents@0.1.0:strict")).toMatchObject(strict);
});

test("no name gives npm anything but a version or a tag", () => {
  const piece = fc.constantFrom(
    "mastra",
    "ajv",
    "@",
    ":",
    "+",
    "/",
    ".",
    "1",
    "-",
    "git",
    "strict",
    "__proto__",
    " ",
  );
  const property = fc.property(fc.array(piece, { maxLength: 7 }), (pieces) => {
    try {
      expect(parseLayer(`mastra${pieces.join("")}`).version ?? "1").toMatch(/^[a-z\d][\w.-]*$/);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

test("with no server, passing an invalid value on is a note, and filling a default is a warning", async () => {
  const cwd = project({ t: truth.tools.limit_optional }, samplesOf("t", "{}", '{"limit":0}'));
  const { run } = await compare(cwd, "sdk1,ajv:defaults");
  expect(findingsOf(run, "layers-disagree")).toMatchObject([
    { severity: "warning", message: "ajv:defaults fills limit with 20, and sdk1 doesn't." },
  ]);
  const { run: plain } = await compare(cwd, "sdk1,ajv");
  expect(findingsOf(plain, "layers-disagree")).toMatchObject([
    { severity: "note", message: "ajv rejects an invalid value of limit, and sdk1 passes it on." },
  ]);
});

test("Ajv's output has a large integer rounded, as JavaScript holds it, and that is only a note", async () => {
  const samples = samplesOf("t", '{"query":"q","id":9007199254740993}');
  const { run } = await compare(project({ t: truth.tools.nested_search }, samples), "ajv,sdk1");
  expect(run.traces[0]).toMatchObject({
    received: '{"query":"q","id":9007199254740992}',
    changes: [{ kind: "rounded", cause: "JSON.parse" }],
  });
  expect(findingsOf(run, "layers-disagree")).toEqual([]);
  expect(run.findings.filter(({ severity }) => severity !== "note")).toEqual([]);
});
