import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import { needPython, python, pythonServer, tapFolder, tapped } from "./support.js";

needPython();

const CANARY = "argproof_canary_1";

describe("fails closed", () => {
  test.for([
    ["official-subclass", "method-overridden"],
    ["official-patched-manager", "method-overridden"],
    ["official-patched-tool", "method-overridden"],
    ["replaced-handler", "dispatcher-replaced"],
    ["validates-for-itself", "own-dispatcher"],
    ["fastmcp-subclass", "method-overridden"],
    ["fastmcp-middleware", "middleware"],
    ["fastmcp-message-middleware", "middleware"],
    ["fastmcp-mounted-middleware", "middleware"],
    ["fastmcp-proxy", "unknown-tool"],
    ["fastmcp-transformed", "unknown-tool"],
    ["fastmcp-tool-subclass", "unknown-tool"],
    ["fastmcp-background-task", "unknown-tool"],
  ])("%s: %s, and a call that is sent anyway runs nothing", async ([setup, notIntercepted]) => {
    const { proof, call, ran } = await tapped(pythonServer("traps.py", setup));
    expect(proof.tools).toMatchObject([{ name: "work", notIntercepted }]);
    expect((await call("work", "{}")).blocked).toMatchObject({ notIntercepted });
    await call(CANARY, "{}");
    expect(ran()).toEqual([]);
  });

  test.for([
    ["low-level-patched", "method-overridden"],
    ["pumped-stream", "transport-wrapped"],
  ])("%s, in front of the gate: %s", async ([setup, notIntercepted]) => {
    const { proof } = await tapped(pythonServer("traps.py", setup));
    expect(proof.tools).toMatchObject([{ name: "work", notIntercepted }]);
  });

  test("middleware that is added after the proof", async () => {
    const { proof, call, ran } = await tapped(pythonServer("traps.py", "fastmcp-late-middleware"));
    expect(proof.tools[0]).not.toHaveProperty("notIntercepted");
    expect((await call("work", "{}")).blocked).toMatchObject({ notIntercepted: "middleware" });
    expect(ran()).toEqual([]);
  });

  test("an SDK that lacks a seam fails the canary", async () => {
    const { call } = await tapped(pythonServer("traps.py", "seam-missing"));
    expect((await call(CANARY, "{}")).canary.intercepted).toBe(false);
  });
});

test.for(["decorated", "fastmcp-dependency", "fastmcp-mounted", "fastmcp-allowlist"])(
  "%s is intercepted",
  async (setup) => {
    const { proof, call, ran } = await tapped(pythonServer("traps.py", setup));
    const [tool] = proof.tools;
    expect(tool).not.toHaveProperty("notIntercepted");
    expect((await call(CANARY, "{}")).canary.intercepted).toBe(true);
    expect((await call(tool.name, '{"count":"2"}')).entry.value).toBe('{"count":2}');
    expect(ran()).toEqual([]);
  },
);

describe("where handlers may run", () => {
  test.for([
    ["py-mcp-fastmcp", "live", '{"limit":10}'],
    ["py-mcp-low", "sandbox", '{"limit":{"$argproof":"float","value":"10.0"}}'],
    ["py-fastmcp", "live", '{"limit":10}'],
  ])("%s in mode %s", async ([setup, mode, value]) => {
    const { call, ran } = await tapped(pythonServer("reference.py", setup), mode);
    const handled = { dispatched: {}, entry: { value }, reply: { result: { isError: false } } };
    expect(await call("limit", '{"limit":10.0}')).toMatchObject(handled);
    expect(Object.keys(await call("limit", '{"limit":0}'))).toEqual(["reply", "dispatched"]);
    expect(await call("create_event", '{"title":"t","date":"2027-01-02"}')).toHaveProperty(
      "reply.result.isError",
      false,
    );
    expect(ran()).toEqual(["handler", "handler"]);
  });

  test.for([
    ["fastmcp-dependency", ["dispatched", "entry"], ["dependency", "handler"]],
    ["fastmcp-middleware", ["entry"], ["on_call_tool", "handler"]],
    ["validates-for-itself", [], ["handler"]],
  ])("%s tells only what was seen", async ([setup, events, marks]) => {
    const { call, ran } = await tapped(pythonServer("traps.py", setup), "live");
    expect(Object.keys(await call("work", "{}"))).toEqual(["reply", ...events]);
    expect(ran()).toEqual(marks);
  });
});

test.for(["official", "standalone"])("Python's values, in %s FastMCP", async (setup) => {
  const { call, ran } = await tapped(pythonServer("rich_types.py", setup));
  const entry = async (tool, sent) => {
    const events = await call(tool, typeof sent === "string" ? sent : JSON.stringify(sent));
    return events.entry?.value ?? JSON.stringify(events.reply);
  };
  const received = async (tool, sent) => JSON.parse(await entry(tool, sent));
  const typed = ($argproof, json) => ({ $argproof, json });
  const float = (value) => ({ $argproof: "float", value });

  expect(
    await received("model", { person: { fullName: "가", born: "2027-01-02" }, point: { x: 1.5 } }),
  ).toEqual({
    person: { fullName: "가", colour: "red", born: typed("date", "2027-01-02") },
    point: { x: 1.5, y: 0 },
  });
  const id = "123E4567-E89B-12D3-A456-426614174000";
  const scalars = {
    at: "2027-01-02T03:04:05.000Z",
    id,
    url: "https://example.invalid",
    path: "./a/",
    price: 1.5,
    blob: "x",
  };
  expect(await received("scalars", scalars)).toEqual({
    at: typed("datetime", "2027-01-02T03:04:05.000Z"),
    id: typed("UUID", id),
    url: typed("HttpUrl", "https://example.invalid"),
    path: typed("PosixPath", "./a/"),
    price: typed("Decimal", 1.5),
    blob: typed("bytes", "x"),
    wait: typed("timedelta", "PT1H"),
    mode: "a",
  });
  expect((await received("scalars", { ...scalars, at: 0 })).at).toEqual(
    typed("datetime", "1970-01-01T00:00:00Z"),
  );
  const containers = {
    tags: ["z", "a", "z", "m"],
    pair: ["1", "b"],
    counts: { 1: 2, 2: "inf" },
    anything: { $argproof: 1 },
  };
  expect(await received("containers", containers)).toEqual({
    tags: typed("set", ["z", "a", "m"]),
    pair: typed("tuple", [1, "b"]),
    counts: { 1: float("2.0"), 2: float("inf") },
    anything: { $$argproof: 1 },
  });
  expect(await entry("aliased", '{"from":9007199254740993}')).toBe(
    '{"from":9007199254740993,"key":{"$argproof":"SecretStr","json":"**********"}}',
  );
  expect(ran()).toEqual([]);
});

test("the user's own sitecustomize and PYTHONPATH work, and the tap's folder gets no bytecode", () => {
  const own = scratch({ "sitecustomize.py": "WHOSE = 'mine'", "helper.py": "" });
  const copy = scratch();
  cpSync(tapFolder, copy, { recursive: true, filter: (path) => !path.includes("__pycache__") });
  const env = {
    ...process.env,
    PYTHONPATH: [copy, own].join(delimiter),
    ARGPROOF_TAP_FILE: join(own, "events"),
  };
  const program =
    "import sys, helper, sitecustomize; print(sitecustomize.WHOSE, 'argproof_tap' in sys.modules)";
  expect(execFileSync(python, ["-c", program], { env, encoding: "utf8" })).toBe("mine True\n");
  expect(readdirSync(copy, { recursive: true }).filter((name) => name.includes("__pycache__"))).toEqual([]);
});
