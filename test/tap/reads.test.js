import { beforeAll, describe, expect, test } from "vitest";
import { server } from "../support/cli.js";
import { tapped } from "./support.js";

const values = { a: "1", b: "2" };
const start = (kind, mode = "sandbox") => tapped(server("tap/reads.js", kind), mode);

describe.each(["sdk1", "sdk2", "fastmcp", "library", "low-level-sdk1", "low-level-sdk2"])("on %s", (kind) => {
  let call;
  beforeAll(async () => {
    ({ call } = await start(kind));
  });

  test("a key that is destructured and no more is read, and unused", async () => {
    const { reads } = await call("destructured", values);
    expect(reads).toMatchObject({ read: ["/a", "/b"], absent: [], unused: ["/b"] });
  });

  test("a read that was not reached is a use", async () => {
    expect((await call("never-reached", values)).reads).toMatchObject({
      read: ["/a"],
      absent: [],
      unused: [],
    });
  });

  test("a refinement or an authorization is a use", async () => {
    expect((await call("refined", values)).reads.unused).toEqual([]);
  });

  test("a key that the handler looks for is absent, and one that the language does is not", async () => {
    expect((await call("undeclared", values)).reads.absent).toEqual(["/dry_run", "/force"]);
  });

  test("the arguments are still a plain object", async () => {
    expect(JSON.parse((await call("plain", values)).text)).toEqual([values, true, true]);
  });

  test("an intercepted call reports no reads", async () => {
    expect(await call("destructured", values, "dry-1")).not.toHaveProperty("reads");
  });
});

test.each(["fastmcp-hook", "middleware"])("a key that a %s uses is not unused", async (kind) => {
  const { call } = await start(kind);
  expect((await call("destructured", values)).reads.unused).toEqual([]);
});

test("after 200 calls with the same keys, only a call with other keys is watched", async () => {
  const { call } = await start("sdk1");
  for (let count = 0; count < 200; count++)
    expect(await call("destructured", values)).toHaveProperty("reads");
  expect(await call("destructured", values)).not.toHaveProperty("reads");
  expect((await call("destructured", { a: "1" })).reads.read).toEqual(["/a"]);
});

test("calls that look for an absent key stay watched, since a later one may not look", async () => {
  const { call } = await start("sdk1");
  for (let count = 0; count < 201; count++) expect(await call("undeclared", values)).toHaveProperty("reads");
});

test("a validator may make a value circular", async () => {
  const { call } = await start("sdk1");
  expect(await call("circular", values)).toMatchObject({ text: '"1"', reads: { absent: [] } });
});

test("a live server's arguments are not watched", async () => {
  const { call } = await start("sdk1", "live");
  expect(await call("destructured", values)).not.toHaveProperty("reads");
});
