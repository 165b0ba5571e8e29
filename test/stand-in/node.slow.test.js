import { readdirSync } from "node:fs";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { freePort } from "../http/port.js";
import { argproof, argproofJson, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { audited, only } from "./support.js";

const GOAL = "PUT https://api.example.invalid/goal?text=text-1";

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

describe("a handler gets the answers that take it furthest", () => {
  let audit;
  beforeAll(async () => {
    const flags = [
      "--timeout",
      "100",
      ...only("needs_*", "backs_off", "header", "commands", "http2", "database"),
    ];
    if (onPath("bwrap")) audit = await audited(server("sandbox/back-ends.js", "needs-api"), { flags });
  });

  test.for([
    ["needs_list", GOAL],
    ["needs_record", GOAL],
    ["needs_absence", GOAL],
    ["backs_off", GOAL],
    ["commands", "kubectl label text-1"],
    ["http2", "GET https://api.example.invalid:443/goal?text=text-1"],
  ])("%s", ([tool, action]) => {
    expect([audit.lastAction(tool), audit.field(tool).use]).toEqual([action, "forwarded"]);
  });

  test("a command has its words, unless it is a shell line", () => {
    const words = audit.base("commands").effects.map((effect) => effect.words);
    expect(words).toEqual([undefined, ["kubectl", "get", "pods"], ["kubectl", "label", "text-1"]]);
  });

  test("a header is a place, and a credential in one is not kept", () => {
    expect(audit.field("header")).toMatchObject({ use: "forwarded", place: "header x-text" });
    expect(audit.stdout).not.toContain("header-credential");
  });

  test("another protocol is given as the reason", () => {
    expect(audit.field("database")).toMatchObject({ use: "not-seen", reason: "unknown-protocol" });
  });

  test("so does the server's start, and the report says that it asked", () => {
    expect(audit.run.notices.map(({ code }) => code)).toEqual(["listed-from-stand-in"]);
  });
});

test("a server that needs a database is told the address", async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const env = { DATABASE: `mysql://${address}/shop` };
  const { stderr } = await argproof(["audit", "--", ...server("sandbox/back-ends.js")], { env });
  expect(stderr).toContain(`It tried to connect to ${address}`);
});

test("a command that serves a URL runs in the sandbox", async () => {
  const [port, folder] = [await freePort(), scratch()];
  const flags = ["--url", `http://localhost:${port}/mcp`, "--tool", "limit"];
  const command = server("http/server.js", "sdk1", String(port));
  const { run, base } = await audited(command, { flags, env: { MARKER: `${folder}/marker` } });
  expect([run.tools[0].mode, base("limit").effects[0].kind]).toEqual(["sandbox", "file"]);
  expect(readdirSync(folder)).toEqual([]);
});

test("the contract's answers come first, by principal", async () => {
  const contract = {
    version: 1,
    server: { command: server("sandbox/back-ends.js") },
    principals: { guest: { env: { ROLE: "guest" } } },
    backend: [
      { when: "GET /lock", as: "guest", status: 403 },
      { when: "GET /lock", status: 404 },
    ],
    tools: {
      needs_absence: {
        cases: [
          { id: "anyone", send: { text: "a" } },
          { id: "guest", as: "guest", send: { text: "a" } },
        ],
      },
    },
  };
  const cwd = scratch({ "argproof.yaml": JSON.stringify(contract) });
  const { run } = await argproofJson(["audit", "--tool", "needs_absence"], { cwd });
  const cases = run.traces.filter(({ origin }) => origin === "case");
  expect(cases.map(({ effects }) => effects.map(({ status }) => status))).toEqual([[404, 200], [403]]);
});
