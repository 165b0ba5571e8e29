import { describe, expect, test } from "vitest";
import { server } from "../support/cli.js";
import { tapped } from "./support.js";

describe("in the sandbox, one process serves both passes", () => {
  test.each(["sdk1", "sdk2"])("%s intercepts a marked call and runs the others", async (sdk) => {
    const { call, ran } = await tapped(server("node/plain.js", sdk), "sandbox");
    expect((await call("argproof_canary_x", {}, "dry-0")).canary.intercepted).toBe(true);
    expect((await call("search", { limit: 1 }, "dry-1")).entry.value).toBe('{"limit":1}');
    const real = await call("search", { limit: 2 });
    expect(real).toMatchObject({ text: "RESULT-TEXT", entry: { value: '{"limit":2}' } });
    expect((await call("search", { limit: 3 }, "dry-2")).entry.value).toBe('{"limit":3}');
    expect(ran()).toEqual(['{"limit":2}']);
  });

  test("so does fastmcp", async () => {
    const { call, ran } = await tapped(server("node/traps.js", "fastmcp-hook"), "sandbox");
    await call("search", { limit: 1 }, "dry-1");
    await call("search", { limit: 2 }, "wet-2");
    expect(ran()).toEqual(['{"limit":2}']);
  });

  test("a marked call that can't be intercepted is not passed on", async () => {
    const { call, ran } = await tapped(server("node/traps.js", "replaced-dispatcher"), "sandbox");
    expect((await call("search", {}, "dry-1")).blocked.notIntercepted).toBe("dispatcher-replaced");
    expect(ran()).toEqual([]);
  });
});

test("a live server runs a call whatever id its host chose", async () => {
  const { call } = await tapped(server("node/plain.js", "sdk1"), "live");
  expect((await call("search", {}, "dry-1")).text).toBe("RESULT-TEXT");
});
