import { describe, expect, test } from "vitest";
import { argproof, scratch, server } from "../support/cli.js";
import { tapped } from "./support.js";

const undisturbed = (name) => server("tap/undisturbed.js", name);

describe("a Map that is not the SDK's is left alone", () => {
  test.each([
    ["own-map", "ask"],
    ["permissions", "denied"],
    ["own-router", "true"],
  ])("%s", async (name, answer) => {
    const { call, listing } = await tapped(undisturbed(name), "live");
    expect(listing.reply.result.tools).toMatchObject([{ name: "ask" }]);
    expect((await call("ask")).text).toBe(answer);
  });
});

describe("where the tap fails to step in", () => {
  test("a live server carries on", async () => {
    const { call } = await tapped(undisturbed("read-only-registry"), "live");
    expect((await call("ask")).text).toBe("served");
  });

  test("a dry run passes no call on", async () => {
    const { call, listing, ran } = await tapped(undisturbed("read-only-registry"), "dry-run");
    expect(listing.proof.tools[0].notIntercepted).toBe("own-dispatcher");
    expect((await call("ask")).blocked).toBeDefined();
    expect(ran()).toEqual([]);
  });
});

test("a server that calls its own fastmcp tool gets its plain result", async () => {
  const { call, ran } = await tapped(undisturbed("calls-own-tool"), "dry-run");
  expect((await call("ask")).text).toBe("argproof: dry run");
  await expect.poll(ran, { timeout: 20_000 }).toEqual(['"plain text"']);
});

describe("NODE_OPTIONS from --env-file", () => {
  const [node, ...script] = undisturbed("preloaded");
  const cwd = scratch({
    "first.env": "GREETING=hello\nNODE_OPTIONS=--require ./missing.cjs\n",
    ".env": '# settings\r\nGREETING=hello\r\nNODE_OPTIONS="--import ./from-file.mjs"\r\n',
    "from-file.mjs": 'globalThis.preloaded = "file";',
    "from-env.cjs": 'globalThis.preloaded = "environment";',
  });

  test.each([
    ["applies beside the tap", [node, "--env-file=.env", ...script], {}, "file,hello"],
    [
      "applies under a launcher, from the last of two files",
      ["/bin/sh", "-c", '"$0" --env-file first.env --env-file .env "$@"', node, ...script],
      {},
      "file,hello",
    ],
    [
      "yields to the user's own, as it does without the tap",
      [node, "--env-file=.env", ...script],
      { NODE_OPTIONS: "--require ./from-env.cjs" },
      "environment,hello",
    ],
  ])("%s", async (_, command, env, text) => {
    const { call } = await tapped(command, "live", { cwd, env });
    expect(await call("ask")).toMatchObject({ text, entry: { value: "{}" } });
  });
});

describe("events that can't be written", () => {
  /** Files can grow to 512 bytes, and then a write is cut short or fails as on a full disk. */
  const withTinyFiles = (command) => ["/bin/sh", "-c", 'ulimit -f 1; exec "$0" "$@"', ...command];

  test("are noticed, and the server still answers", async () => {
    const { call, tap } = await tapped(withTinyFiles(server("node/plain.js", "sdk1")), "live");
    tap.checkNoneLost();
    for (let count = 0; count < 8; count++) expect((await call("search")).text).toBe("RESULT-TEXT");
    expect(() => tap.checkNoneLost()).toThrow(/could not be written/);
  });

  test("end an audit with exit 2, and no verdict", async () => {
    const result = await argproof([
      "audit",
      "--dry-run",
      "--",
      ...withTinyFiles(server("node/plain.js", "sdk1")),
    ]);
    expect(result).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/The disk may be full/),
    });
  });
});
