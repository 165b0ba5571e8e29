// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a contract's variables are written so
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { readContract } from "../../src/contract/read.ts";
import { literal } from "../../src/contract/variables.ts";
import { scalar } from "../../src/contract/yaml.ts";
import { POLICY_CHOICES } from "../../src/policy/types.ts";
import { argproof, root, scratch } from "../support/cli.js";
import { audit, project } from "./support.js";

const read = (text, allowed) => readContract(join(scratch({ "c.yaml": text }), "c.yaml"), allowed);
const withCase = (fields) => `version: 1\ntools:\n  t:\n    cases:\n      - { id: a, ${fields} }\n`;
const sent = (yaml) => read(withCase(`send: ${yaml}`)).samples[0].text;
const command = (line) => read(`version: 1\nserver:\n  command: ${line}\n`).server.command;

afterEach(() => vi.unstubAllEnvs());

describe("the published schema", () => {
  const schema = JSON.parse(readFileSync(join(root, "schemas/contract.schema.json"), "utf8"));

  test("takes the manual's contract, as the reader does", () => {
    vi.stubEnv("ARGPROOF_GUEST_TOKEN", "t0ken");
    const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync(join(root, "docs/contract.md"), "utf8"));
    const validate = new Ajv({ allowUnionTypes: true, validateFormats: false }).compile(schema);
    expect(validate(parse(example)), JSON.stringify(validate.errors)).toBe(true);
    expect(read(example).principals.guest.env).toEqual({ SEARCH_TOKEN: "t0ken" });
  });

  test("offers the library's policy choices", () => {
    for (const [key, choices] of Object.entries(POLICY_CHOICES))
      expect(schema.definitions[key].enum).toEqual(choices);
  });
});

test("numbers are sent as they are spelled", () => {
  expect(sent("{ a: 10.0, b: 9007199254740993, c: -0, d: 1e3, e: [1.50] }")).toBe(
    '{"a":10.0,"b":9007199254740993,"c":-0,"d":1e3,"e":[1.50]}',
  );
});

test("dates, no, times and Korean stay text, even under a YAML 1.1 directive", () => {
  const text = withCase("send: { a: 2030-01-02, b: no, c: 12:30, 검색어: 신발, 1: x, __proto__: ~ }");
  const expected = '{"1":"x","a":"2030-01-02","b":"no","c":"12:30","검색어":"신발","__proto__":null}';
  expect(read(text).samples[0].text).toBe(expected);
  expect(read(`\ufeff%YAML 1.1\n---\n${text}`.replaceAll("\n", "\r\n")).samples[0].text).toBe(expected);
});

test("anchors and merges may share arguments among many cases", () => {
  const cases = Array.from(
    { length: 300 },
    (_, id) => `      - { id: ${id}, send: { <<: *base, n: ${id}.0 } }`,
  );
  const { samples } = read(
    `version: 1\ntools:\n  t:\n    example: &base { q: 1.0, n: 0 }\n    cases:\n${cases.join("\n")}`,
  );
  expect(samples[299]).toMatchObject({ id: "t/299", text: '{"q":1.0,"n":299.0}' });
});

test("a case with no send leaves the arguments member out", () => {
  expect(read(withCase("expect: rejected")).samples[0].text).toBeUndefined();
});

test("a command is split with no shell, and a variable's value stays one word", () => {
  vi.stubEnv("ARGPROOF_DIR", "a b; c");
  expect(command(`node "my server.js" --root=\${ARGPROOF_DIR} *.txt`)).toEqual([
    "node",
    "my server.js",
    "--root=a b; c",
    "*.txt",
  ]);
  expect(command('[node, 3.10, "$${HOME}"]')).toEqual(["node", "3.10", "${HOME}"]);
});

test("other variables expand, and PATH may be set, only where they are named", () => {
  vi.stubEnv("MY_TOKEN", "s3cret");
  const text = 'version: 1\nserver: { command: x, env: { A: "${MY_TOKEN}", PATH: /bin, PORT: 80 } }';
  expect(read(text, ["MY_TOKEN", "PATH"])).toMatchObject({
    server: { env: { A: "s3cret", PATH: "/bin", PORT: "80" } },
    secrets: ["s3cret"],
  });
  expect(sent('{ template: "${MY_TOKEN}" }')).toBe('{"template":"${MY_TOKEN}"}');
});

test("any text that a draft writes reads back the same", () => {
  const texts = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string(),
    fc.constantFrom("null", "1e3", "a ", "${ARGPROOF_X}", "$${x}"),
  );
  const property = fc.property(texts, (text) => {
    expect(JSON.parse(sent(`{ ${scalar(text)}: ${scalar(literal(text))} }`))).toEqual({ [text]: text });
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

const bomb = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`).join(
  "\n",
);

test.each([
  ["version: 1\npolcy: {}", ':2:1: the contract has no key "polcy". Did you mean "policy"?'],
  ["version: 1\npolicy:\n  onnull: keep", ':3:3: policy has no key "onnull". Did you mean "onNull"?'],
  [
    "version: 1\npolicy:\n  onNull: mising",
    ':3:11: policy.onNull must be keep or missing, not "mising". Did you mean "missing"?',
  ],
  [
    "version: 1\npolicy: { fields: { limit: { onNull: keep } } }",
    ':2:21: "limit" is not a JSON Pointer. Write "/limit".',
  ],
  ["version: 1\nlive: [search]", ':2:1: the contract has no key "live".'],
  ["version: 2\nnew: 1", ":1:10: this is format version 2, and this argproof reads version 1."],
  ["server: { command: x }", ':1:1: the contract needs "version".'],
  ['version: "1"', ':1:10: version must be 1, not "1". Leave the quotes out.'],
  ["version:\u00a01\nreview: 2030-01-01", ":1:9: a no-break space stands here."],
  ["version: 1\rserver:\r  command: node\u00a0a.js", ":3:12: a no-break space stands here."],
  ["version: 1\nserver:\n  command: node dist\\a.js", ":3:12: a shell would drop the backslash."],
  ["- a", ":1:1: the contract must be a mapping"],
  ["# nothing\n", " is empty."],
  ["version: 1\nreview: 2030-02-30", ":2:9: review must be a date"],
  ["version: 1\nversion: 1", ":2:1: this key is given twice."],
  ["version: 1\nserver:\n\tcommand: x", ":3:1: YAML is indented with spaces"],
  ["version: 1\n---\nversion: 1", ":2:1: a second document starts here"],
  ["version: 1\nowners: *them", ":2:9: no anchor &them"],
  [`version: 1\nk0: &k0 a\n${bomb}`, "alias"],
  ["version: 1\ntools: &a { t: *a }", "nests deeper than 200 levels"],
  [`version: 1\ntools: ${"[".repeat(20_000)}`, "c.yaml:"],
  [withCase("send: { limit:0 }"), ':5:26: "limit:0" is read as a key with no value.'],
  [withCase("send: { zip: 01234 }"), ":5:31: 01234 is not a number that JSON can spell."],
  [withCase("send: { a: .inf }"), ".inf is not a number that JSON can spell."],
  [withCase("send: { a: !!binary aGk= }"), ":5:29: not valid YAML (Unresolved tag"],
  [withCase("recieve: {}"), ':5:18: tools.t.cases.0 has no key "recieve". Did you mean "receive"?'],
  [
    withCase("receive: {}, expect: rejected"),
    ":5:18: a call that is rejected gives the handler nothing to receive.",
  ],
  [
    `${withCase("as: gest")}principals: { guest: {} }`,
    ':5:22: "gest" is not under principals. Did you mean "guest"?',
  ],
  [`${withCase("send: {}")}      - { id: a }`, ':6:15: t has two cases with the id "a".'],
  ["version: 1\ntools: { t: { sensitive: [query] } }", ":2:27: tools.t.sensitive.0 must be a JSON Pointer"],
  ["version: 1\ncorrectedBy: vercel", ':2:14: correctedBy must be "server" or an entry of through'],
  [
    "version: 1\naccept: [{ rule: key-droped, reason: r }]",
    ':2:18: there is no rule "key-droped". Did you mean "key-dropped"?',
  ],
  ["version: 1\naccept: [{ rule: key-dropped }]", ':2:10: accept.0 needs "reason".'],
  ['version: 1\nwaive: [{ boundary: 5, reason: " " }]', ":2:32: waive.0.reason must be a few words on why."],
  [
    "version: 1\nwaive: [{ boundary: 7, reason: r }]",
    ":2:21: waive.0.boundary must be 1, 2, 3, 4, 5 or 6, not 7.",
  ],
  [
    "version: 1\nserver: { command: a && b }",
    ':2:20: the command runs with no shell, so "&&" means nothing.',
  ],
  ["version: 1\nserver: { command: A=1 node }", "Set variables under server.env."],
  ["version: 1\nserver:\n  command: node 'a b", ":3:12: the command has a quote left open."],
  ["version: 1\nserver: { url: example.invalid }", ":2:16: server.url must be a URL"],
  ["version: 1\nserver:\n  command: x ${ARGPROOF_UNSET}", ":3:12: the variable ARGPROOF_UNSET is not set."],
  ["version: 1\nserver:\n  command: x ${ARGPROOF_EMPTY}", ":3:12: the variable ARGPROOF_EMPTY is empty."],
  [
    "version: 1\nserver:\n  command: x $HOME",
    ":3:12: ${HOME} expands only if it begins ARGPROOF_ or is named with --env HOME.",
  ],
  [
    "version: 1\nserver: { command: x, env: { NODE_OPTIONS: a } }",
    ":2:30: NODE_OPTIONS decides what code runs",
  ],
  ["version: 1\nprincipals: { g: { env: { LD_PRELOAD: a } } }", ":2:27: LD_PRELOAD decides what code runs"],
  [
    "version: 1\nserver: { command: x }\nprincipals: { g: { headers: { A: b } } }",
    ":3:20: headers would do nothing without server.url.",
  ],
])("a bad contract is refused with its place (%#)", (text, message) => {
  vi.stubEnv("ARGPROOF_EMPTY", "");
  expect(() => read(text)).toThrow(
    expect.objectContaining({ name: "InputError", message: expect.stringContaining(message) }),
  );
});

test.each([
  [
    { tools: { serch: {} } },
    /argproof\.yaml:\d+:3: the server has no tool "serch"\. Did you mean "search"\?/,
  ],
  [{ accept: [{ rule: "key-dropped", tool: "gone", reason: "r" }] }, /the server has no tool "gone"/],
  [{ tools: { search: { sensitive: ["/qery"] } } }, /sensitive names "\/qery".*Did you mean "query"\?/],
  [{ policy: { fields: { "/limt": { onNull: "keep" } } } }, /no tool has the field "\/limt"/],
])("a name that the server lacks is an error (%#)", async (keys, message) => {
  const { code, stderr } = await argproof(["audit"], { cwd: project(keys) });
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});

test("a contract says what it runs, and its variables stay out of the run", async () => {
  const principals = { guest: { env: { WHO: "${ARGPROOF_WHO}" } } };
  const cases = [{ id: "echo", send: { query: "${ARGPROOF_WHO}" }, receive: { query: "${ARGPROOF_WHO}" } }];
  const { stdout, stderr, run } = await audit(project({ principals, cases, through: ["ajv"] }), {
    ARGPROOF_WHO: "hunter2-x",
  });
  expect(stderr).toMatch(
    /argproof\.yaml starts .*plain\.js.*\n.* sets WHO for the server\n.* runs the layers ajv\n/,
  );
  expect(run.traces.find((trace) => trace.sample === "search/echo").sent).toBe('{"query":"***"}');
  expect(stdout + stderr).not.toContain("hunter2");
});
