import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { InputError } from "../../src/common/errors.js";
import { givenSamples, readSamples } from "../../src/samples/read.js";

const folder = mkdtempSync(join(tmpdir(), "argproof-samples-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content) {
  const path = join(folder, "s.jsonl");
  writeFileSync(path, content);
  return readSamples(path);
}

function refusal(content) {
  try {
    return read(content);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error.message.replaceAll(join(folder, "s.jsonl"), "FILE");
  }
}

const LINES = [
  '{"id": "exact", "tool": "a", "arguments": {"n": 10.0, "big": 9007199254740993, "s": "x  \\u00e9", "n": 1e2}}',
  '{"tool": "a"}',
  '{"tool": "b", "arguments": null}',
  '{"id": 7, "tool": "b", "arguments": {"2": true, "1": false}}',
  '{"tool":"b","argumentsText":"{limit: 1"}',
];
const SAMPLES = [
  { id: "exact", tool: "a", text: '{"n":10.0,"big":9007199254740993,"s":"x  \\u00e9","n":1e2}' },
  { id: "a:2", tool: "a", text: undefined },
  { id: "b:3", tool: "b", text: "null" },
  { id: "7", tool: "b", text: '{"2":true,"1":false}' },
  { id: "b:5", tool: "b", text: "{limit: 1" },
].map((sample) => ({ ...sample, origin: "given" }));

test.each([
  ["JSON Lines", LINES.join("\n")],
  ["a byte order mark, CRLF and blank lines", `\ufeff${LINES.join("\r\n\r\n")}\r\n`],
  ["comment lines", `# search\n// cases\n${LINES.join("\n")}`],
  ["an array", `[${LINES.join(",")}]`],
  ["an array with comments and a trailing comma", `// cases\n[\n${LINES.join(", /* next */\n")},\n]`],
])("%s keeps the arguments as they were written", (_, content) => {
  expect(read(content)).toEqual(SAMPLES);
});

test("one sample may run over several lines, and its comments are not sent", () => {
  expect(read('{\n "tool": "a",\n "arguments": {\n  "n": [1.0,], // why\n }\n}')[0].text).toBe('{"n":[1.0]}');
});

test("argumentsText that is JSON is put on one line", () => {
  expect(givenSamples([{ tool: "a", argumentsText: '{\n"n": 1.0\n}' }])[0].text).toBe('{"n":1.0}');
});

test.each([
  ["", "FILE has no samples."],
  ["[]", "FILE has no samples."],
  ['{"tool":"a"}\n\n{"tool":"a",', "FILE:3:13: not valid JSON (property name expected)."],
  ['{"tool":"a"}\n{"tool":"a","argumets":{}}', 'FILE:2: unknown key "argumets". Did you mean "arguments"?'],
  ['{"name":"a"}', 'FILE:1: unknown key "name". Did you mean "tool"?'],
  ['{"query":"a"}', 'FILE:1: unknown key "query". A sample has id, tool, arguments, argumentsText.'],
  ['[\n{"tool":"a"},\n {"id":"x"}]', 'FILE:3:2: "tool" must be the name of a tool.'],
  ['{"id":"x","tool":"a"}\n\n{"id":"x","tool":"b"}', 'FILE:3: the id "x" is taken by FILE:1.'],
  ['{"id":null,"tool":"a"}', 'FILE:1: "id" must be a name or a number.'],
  ['{"tool":"a","tool":"b"}', 'FILE:1:13: "tool" is given twice.'],
  [
    '{"tool":"a","arguments":{},"argumentsText":""}',
    'FILE:1: give "arguments" or "argumentsText", not both.',
  ],
  ['{"tool":"a","argumentsText":{}}', 'FILE:1: "argumentsText" must be a string.'],
  ['"a"', 'FILE:1: a sample must be an object, such as {"tool": "search", "arguments": {}}.'],
  [
    `{"tool":"a","arguments":${"[".repeat(300)}${"]".repeat(300)}}`,
    "FILE:1: the arguments nest deeper than 200 levels.",
  ],
])("refusal %#", (content, message) => {
  expect(refusal(content)).toBe(message);
});

test.each([3000, 100_000])("%i levels are refused by line", (levels) => {
  const deep = `${"[".repeat(levels)}${"]".repeat(levels)}`;
  expect(refusal(`{"tool":"a"}\n{"tool":"a","arguments":${deep}}`)).toMatch(/^FILE:2\b.*deep/);
  expect(refusal(`{"tool":"a","argumentsText":"${deep}"}`)).toMatch(/^FILE:1\b.*deep/);
});

test("samples given in code are checked too", () => {
  expect(givenSamples([{ tool: "a", arguments: { n: 9007199254740993n } }])[0].text).toBe(
    '{"n":9007199254740993}',
  );
  expect(() => givenSamples([{ tool: "a" }, { tool: "a", args: {} }])).toThrow(
    'samples[1]: unknown key "args". Did you mean "arguments"?',
  );
});

test("any arguments come back as they were written, however they are spaced", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(2), (value, indent) => {
      const [{ text }] = read(JSON.stringify([{ tool: "a", arguments: value }], null, indent));
      expect(text).toBe(JSON.stringify(value));
    }),
    { seed: 2, numRuns: 200 },
  );
});

test("a damaged file gives samples of JSON on one line, or a message that names it", () => {
  const noise = fc.oneof(fc.string({ unit: "binary", maxLength: 3 }), fc.constantFrom(...'{}[]",:\\\n/*0-e'));
  const clean = fc.constantFrom(LINES.slice(0, 4).join("\n"), `[${LINES.slice(0, 4).join(",\n")}]`);
  fc.assert(
    fc.property(clean, fc.nat(230), fc.nat(3), noise, (content, at, cut, inserted) => {
      const result = refusal(content.slice(0, at) + inserted + content.slice(at + cut));
      if (typeof result === "string") expect(result).toContain("FILE");
      else for (const { text = "{}" } of result) expect([JSON.parse(text), text][1]).not.toMatch(/[\r\n]/);
    }),
    { seed: 2, numRuns: 600 },
  );
});
