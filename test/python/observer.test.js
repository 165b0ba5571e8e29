import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { needPython, pythonServer, tapped } from "./support.js";

needPython();

const BOTH = { old: "a", new: "b" };
const EDIT = { old: "a", newText: "b" };

async function observed(setup) {
  const { proof, call } = await tapped(pythonServer("observed.py", setup), "sandbox");
  const declared = (name) => proof.tools.find((tool) => tool.name === name);
  return { declared, call: (name, sent) => call(name, JSON.stringify(sent)) };
}

/** The source from a position to the end of its line. */
const sourceAt = ({ file, line, column }) =>
  readFileSync(file, "utf8")
    .split("\n")
    [line - 1].slice(column - 1);
const textOf = ({ reply }) => reply.result.content[0].text;

test.for(["official", "standalone"])("what handlers do, in %s FastMCP", async (setup) => {
  const { declared, call } = await observed(setup);

  for (const [name, sent, unused] of [
    ["plain", BOTH, ["/new"]],
    ["in_closure", BOTH, []],
    ["by_locals", BOTH, []],
    ["forwarded", BOTH, ["/new"]],
    ["peeked", BOTH, []],
    ["model", { edit: EDIT }, ["/edit/newText"]],
    ["models", { edits: [EDIT] }, ["/edits/0/old"]],
    ["dumped", { edit: EDIT }, []],
    ["validated", { edit: BOTH }, []],
  ]) {
    expect((await call(name, sent)).reads, name).toMatchObject({ absent: [], unused });
  }

  const programs = await call("programs", { text: "a b" });
  const first = { kind: "process", target: "no-such-program 'a b'", words: ["no-such-program", "a b"] };
  expect(programs.effects).toEqual([
    first,
    { ...first, body: "fed" },
    { kind: "process", target: "touch a b" },
    { kind: "process", target: "cat a b" },
    { kind: "process", target: "cat a b", body: "piped" },
    { kind: "process", target: "in-thread", words: ["in-thread"] },
  ]);
  expect(textOf(programs)).toBe("['', 0, 0]");

  const files = await call("files", { text: "가" });
  expect(files.effects.map(({ target, body }) => (body ? `${target}: ${body}` : target))).toEqual([
    "write a.txt: 가",
    "mkdir dir",
    "append a.txt: !",
    "copy a.txt dir/b.txt",
    "rename dir/b.txt b.txt",
    "rm dir",
  ]);
  expect(textOf(files)).toBe("가!");
  expect(sourceAt(files.effect.stack[0])).toContain('shutil.rmtree("dir")');

  expect(textOf(await call("sleeps", {}))).toBe("awake");

  expect(sourceAt(declared("forwarded").location)).toBe("def forwarded(old: str, new: str):");
  expect(sourceAt(declared("forwarded").fields["/new"])).toBe("new: str):");
  expect(sourceAt(declared("models").fields["/edits/0/newText"])).toBe('new: str = Field(alias="newText")');
});

test.for(["low-level", "own-dispatcher"])("reads of the dictionary: %s", async (setup) => {
  const { declared, call } = await observed(setup);

  for (const [name, reads, text] of [
    ["branch", { read: ["/old"], absent: ["/undeclared"], unused: ["/new"] }, "a"],
    ["helper", { read: [], absent: [], unused: ["/new"] }, "[]"],
    ["table", { read: ["/new"], absent: [], unused: ["/old"] }, "b"],
    ["spread", { read: ["/new", "/old"], absent: [], unused: [] }, "{'old': 'a', 'new': 'b'}"],
    ["yaml", { read: ["/new", "/old"], absent: [], unused: [] }, "new: b\nold: a\n"],
  ]) {
    const events = await call(name, BOTH);
    expect([events.reads, textOf(events)], name).toMatchObject([reads, text]);
  }

  expect(sourceAt(declared("branch").location)).toMatch(/^types.Tool\(name="branch"/);
  expect(sourceAt(declared("branch").fields["/new"])).toMatch(/^"new": \{\}/);
  expect(sourceAt(declared("typed").fields["/old"])).toBe("old: str");
});
