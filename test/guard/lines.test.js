// The guard on the wire: exact lines in, and exact lines out.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { LineFilter } from "../../src/proxy/line-filter.ts";
import { withArguments } from "../../src/proxy/rewrite.ts";
import { argproof, cliPath, scratch, server } from "../support/cli.js";

const SCRIPTED = server("guard/scripted.js");
const callLine = (id, name, args) =>
  `{"method":"tools/call","params":{"name":"${name}","arguments":${args}},"jsonrpc":"2.0","id":${id}}`;
const textOf = ({ result }) => result.content[0].text;

function guard({ flags = [], files, env } = {}) {
  const cwd = scratch(files);
  const child = spawn(process.execPath, [cliPath, "guard", ...flags, "--", ...SCRIPTED], {
    cwd,
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const [stderr, closed] = [text(child.stderr), once(child, "close")];
  const nextLine = async () => (await lines.next()).value;
  const next = async () => JSON.parse(await nextLine());
  const write = (line) => child.stdin.write(`${line}\n`);
  return {
    cwd,
    write,
    next,
    nextLine,
    closed,
    ask(line) {
      write(line);
      return next();
    },
    end() {
      child.stdin.end();
      return closed.then(() => stderr);
    },
  };
}

test("a call that needs no correction, its reply and other messages pass byte for byte", async () => {
  const { write, nextLine, ask } = guard();
  const call =
    '{ "id":1, "method":"tools/call","params":{"name":"purge","arguments":{"share":10.0,"id":9007199254740993,"notes":"\\u00e9é"}} }';
  write(call);
  expect(await nextLine()).toBe(`{ "id" : 1, "result": {"line":${JSON.stringify(call)}, "n": 1.0} }`);
  const other = '{"id" :2,"method":"prompts/get","params":{"name":"purge","arguments":{"force":"x"}}}';
  expect((await ask(other)).result.line).toBe(other);
});

test("the contract's policy corrects, by tool and field, and the rest of the call keeps its text", async () => {
  const contract = `version: 1
server: { command: node x.js, env: { KEY: "\${NOT_SET}" } }
policy: { onNull: missing }
tools:
  purge:
    policy: { onMissing: default, fields: { /steps/*/n: { onQuoted: convert } } }
`;
  const { ask, end, cwd } = guard({
    files: { "argproof.yaml": contract },
    flags: ["--evidence", "log.jsonl"],
  });
  const sent = '{"id":9007199254740993,"share":1.10,"steps":[{"n":1e0},{"n":"2"},{"n":null}]}';
  const corrected = '{"id":9007199254740993,"share":1.10,"steps":[{"n":1e0},{"n":2},{}],"force":false}';
  expect((await ask(callLine(1, "purge", sent))).result.line).toBe(callLine(1, "purge", corrected));
  expect(textOf(await ask(callLine(2, "purge", '{"force":"false"}')))).toContain(
    "/force: must be a boolean; got string",
  );
  expect(await end()).toMatch(/^argproof: The policy is that of .*argproof\.yaml\.\n$/);
  const records = readFileSync(join(cwd, "log.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records).toMatchObject([
    { verdict: "handled", changes: [{ path: "/steps/1/n" }, { path: "/steps/2/n" }, { path: "/force" }] },
    { verdict: "rejected", issues: [{ path: "/force", keyword: "type", type: "string" }] },
  ]);
});

test("it follows list_changed", async () => {
  const { ask, next } = guard();
  expect(textOf(await ask(callLine(1, "purge", '{"name":"a"}')))).toContain("/name: is not a known key");
  expect((await ask(callLine(2, "change", "{}"))).method).toBe("notifications/tools/list_changed");
  await next();
  expect((await ask(callLine(3, "purge", '{"name":"a"}'))).result.line).toContain('"name":"a"');
});

test("while it lists the tools, the host's answers pass, and its other messages keep their order", async () => {
  const { write, ask, next, end } = guard({ env: { ASK_FIRST: "1" } });
  const cancel = '{"method":"notifications/cancelled","params":{"requestId":1}}';
  expect((await ask(`${callLine(1, "purge", "{}")}\n${cancel}`)).method).toBe("roots/list");
  write('{"id":"ask","result":{"roots":[]}}');
  expect([(await next()).id, (await next()).result.line]).toEqual([1, cancel]);
  expect(await end()).toBe("");
});

test("a host that closes its end at once still gets every answer", async () => {
  const { write, next, end } = guard();
  write(Array.from({ length: 2000 }, (_, id) => callLine(id, "purge", id % 2 ? "{}" : '{"x":1}')).join("\n"));
  const ended = end();
  const answers = [];
  while (answers.length < 2000) answers.push(await next());
  expect(new Set(answers.map(({ id }) => id)).size).toBe(2000);
  expect(answers.filter(({ id, result }) => (id % 2 === 0) !== (result.isError === true))).toEqual([]);
  await ended;
});

test("what can't be checked is never passed on", async () => {
  const { ask, end } = guard();
  expect(textOf(await ask(callLine(1, "broken", "{}")))).toMatch(
    /^The arguments for broken could not be checked/,
  );
  expect((await ask(callLine(2, "prge", "{}"))).error).toEqual({
    code: -32602,
    message: 'Tool prge not found. Did you mean "purge"?',
  });
  expect((await ask(callLine(3, "purge", '{"share":NaN}'))).error.code).toBe(-32700);
  expect(await ask(`[${callLine(4, "purge", "{}")}]`)).toMatchObject([{ id: 4, error: { code: -32600 } }]);
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  expect(textOf(await ask(callLine(5, "purge", `{"notes":${deep}}`)))).toContain(
    "must not nest deeper than 200 levels",
  );
  expect(await ask(callLine(6, "purge", `{"notes":"${"x".repeat(65 << 20)}"}`))).toMatchObject({
    id: 6,
    error: { message: expect.stringContaining("larger than 64 MB") },
  });
  expect((await ask(callLine(7, "purge", "{}"))).result.line).toBe(callLine(7, "purge", "{}"));
  expect(await end()).toMatch(/^argproof: Calls to "broken" are refused.*\/properties\/a\/type/);
});

test("nor is a call to a server that won't list its tools", async () => {
  const { ask, end } = guard({ env: { NO_LIST: "1" } });
  expect(textOf(await ask(callLine(1, "purge", "{}")))).toContain("The server did not list its tools.");
  expect(await end()).toContain("the catalogue is down");
});

test("if the server dies, the guard ends as it does", async () => {
  const { write, closed } = guard();
  write(callLine(1, "die", "{}"));
  expect(await closed).toEqual([7, null]);
});

test.each([
  [[], "Give either the server's command after --, or its --url."],
  [["--contract", "typo.yaml", "--", "node"], 'Did you mean "onQuoted"?'],
  [["--evidence", "typo.yaml", "--", "node"], "it is not an evidence log, so it was left alone"],
  [["--", "no-such-program"], 'there is no command "no-such-program"'],
])("guard %j stops with exit 2", async (args, message) => {
  const cwd = scratch({ "typo.yaml": "version: 1\npolicy: { onQouted: convert }\n" });
  expect(await argproof(["guard", ...args], { cwd })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("however bytes are chunked, the same lines come out", async () => {
  const chunk = fc
    .array(fc.constantFrom(0x0a, 0x0d, 0x7b, 0xc3, 0xff), { minLength: 1 })
    .map((bytes) => Buffer.from(bytes));
  const sameLines = fc.asyncProperty(fc.array(chunk), async (chunks) => {
    const lines = [];
    const filter = new LineFilter({ onLine: (line) => lines.push(line.toString("latin1")) }).resume();
    for (const each of chunks) filter.write(each);
    await once(filter.end(), "end");
    expect(lines).toEqual(
      Buffer.concat(chunks)
        .toString("latin1")
        .match(/[^\n]*\n|[^\n]+/g) ?? [],
    );
  });
  await fc.assert(sameLines, { seed: 1 });
});

test("a rewritten line has exactly the corrected arguments, and the same other members", () => {
  const object = fc.dictionary(fc.constantFrom("a", "b", "__proto__"), fc.jsonValue({ maxDepth: 2 }));
  const asParsed = (value) => JSON.parse(JSON.stringify(value));
  const rewrites = fc.property(object.map(asParsed), object.map(asParsed), (sent, changed) => {
    const call = (args) => ({ id: 1, params: { arguments: args, name: "t" } });
    const corrected = { ...sent, ...changed };
    const line = withArguments(JSON.stringify(call(sent), null, 1), sent, corrected);
    expect(JSON.stringify(JSON.parse(line))).toBe(JSON.stringify(call(corrected)));
  });
  fc.assert(rewrites, { seed: 1 });
});

test.each([
  [callLine(1, "purge", '{"share":"x","share":1}'), 'the key "share" is given twice'],
  [callLine(1, "purge", '{"steps":[{"n":"x","\\u006e":1}]}'), 'the key "n" is given twice'],
  [callLine(1, "purge", '{},"Arguments":{"share":"x"}'), 'the key "Arguments" must be in lower case'],
  [
    callLine(1, "purge", '{"share":"x"}').replace("method", "Method"),
    'the key "Method" must be in lower case',
  ],
])("a call that another parser would read otherwise is refused: %s", async (line, why) => {
  const { id, error } = await guard().ask(line);
  expect([id, error]).toEqual([
    1,
    { code: -32600, message: `argproof: ${why}, so the call was not passed on.` },
  ]);
});

test("a carriage return inside a line can't begin another message at the server", async () => {
  const wrapped = (space) =>
    `{"id":2,"method":"ping","params":${space}${callLine(1, "purge", "[]")}${space}}`;
  const { id, result } = await guard().ask(wrapped("\r"));
  expect([id, result.line]).toEqual([2, wrapped(" ")]);
});
