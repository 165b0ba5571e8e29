import { describe, expect, test } from "vitest";
import { needPython, pythonServer, tapped } from "./support.js";

needPython();

const SENT = '{"count":"2"}';

describe.for([
  ["mcp 2.0", pythonServer("mcp2/server.py", "plain"), "resolver"],
  ["fastmcp 3.4", pythonServer("tap_faults.py", "late-import"), "dependency"],
])("with the traits of %s", ([, command, injected]) => {
  test("in the sandbox, only a call whose id starts with dry- is intercepted", async () => {
    const { proof, call, ran } = await tapped(command, "sandbox");
    expect(proof.tools[0]).not.toHaveProperty("notIntercepted");
    expect((await call("argproof_canary_1", "{}", "dry-")).canary.intercepted).toBe(true);
    expect((await call("work", SENT, "dry-")).entry.value).toBe('{"count":2}');
    expect(ran()).toEqual([]);

    const { entry, reply } = await call("work", SENT);
    expect([entry.value, reply.result.isError ?? false]).toEqual(['{"count":2}', false]);
    expect(ran()).toEqual([injected, "handler"]);
  });
});

test("middleware of mcp 2.0 gets no intercepted call", async () => {
  const { proof, call, ran } = await tapped(pythonServer("mcp2/server.py", "middleware"));
  expect(proof.tools).toMatchObject([{ notIntercepted: "middleware" }]);
  expect((await call("work", SENT)).blocked).toMatchObject({ notIntercepted: "middleware" });
  expect(ran()).toEqual([]);
});

test.for(["unreadable-value", "uncopyable-tool"])(
  "%s: a dry run is refused, and a call that may run works and is not taken for rejected",
  async (setup) => {
    const { call, ran } = await tapped(pythonServer("tap_faults.py", setup), "sandbox");
    expect(await call("work", SENT, "dry-")).toHaveProperty("blocked");
    expect(ran()).toEqual([]);
    const events = await call("work", SENT);
    expect(events).not.toHaveProperty("dispatched");
    expect([events.reply.result.isError, ran()]).toEqual([false, ["handler"]]);
  },
);

test.for([
  ["uncopyable-server", undefined],
  ["old-finder", "proof"],
])("%s runs as it does without the tap", async ([setup, proved]) => {
  const { proof, call, ran } = await tapped(pythonServer("tap_faults.py", setup), "live");
  expect(proof?.type).toBe(proved);
  expect([(await call("work", SENT)).reply.result.isError, ran()]).toEqual([false, ["handler"]]);
});
