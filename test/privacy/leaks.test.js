// Real servers that show their secrets everywhere, and every output searched for them.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { needPython, python } from "../python/support.js";
import { argproof, argproofJson, root, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

const LEAKY = server("privacy/leaky.js");
const REPORTS = ["json", "html", "md", "xml", "sarif", "txt"].map((ending) => `report.${ending}`);
const CUSTOMERS = '[{"name":"Ann Example","card":"4000 0000 0000 0002"}]';

/** Every secret begins with this, so that a part of one is found too. */
const MARK = "Zq";
const key = fc.stringMatching(/^([a-f][0-9]){8,16}[A-Za-z0-9]{2,8}$/).map((text) => `${MARK}${text}`);
/** Nothing but its place shows this to be a secret. */
const phrase = fc.stringMatching(/^[a-z]{4,8} [a-z!@%&]{4,8}$/).map((text) => `${MARK}${text}`);
const planted = fc.record({
  shell: key,
  named: phrase,
  dotEnv: phrase,
  otherFile: phrase,
  inUrl: key,
  config: phrase,
  flag: phrase,
  argument: key,
  vault: key,
});

function plant(secrets) {
  const [command, ...args] = [...LEAKY, "--password", secrets.flag, secrets.argument];
  const cwd = scratch({
    ".env": `SHOP_OWNER="${secrets.dotEnv}"\nSHOP_DB=postgres://app:${secrets.inUrl}@db.invalid/app\n`,
    "settings/production": `SHOP_ACCOUNT="${secrets.otherFile}"\n`,
    "vault.json": JSON.stringify({ shop: secrets.vault }),
    "orders.json": CUSTOMERS,
    "mcp.json": JSON.stringify({ mcpServers: { shop: { command, args, env: { SHOP_ID: secrets.config } } } }),
    "contract.yaml": "version: 1\n",
  });
  return { cwd, env: { SHOP_APPID: secrets.shell, SHOP_TOKEN: secrets.named } };
}

const leaksIn = (text) =>
  text.match(new RegExp(`.{0,40}(${MARK}([a-z]{4}|[a-f]\\d)|Ann Example|4000 0000).{0,20}`, "g")) ?? [];
const read = (cwd, file) => readFileSync(join(cwd, file), "utf8");

test.for(fc.sample(planted, { seed: 12, numRuns: 1 }))(
  "a planted secret is in no output (%#)",
  async (secrets, context) => {
    need(context, onPath("bwrap"), "needs bubblewrap");
    const { cwd, env } = plant(secrets);
    const source = ["--config", "mcp.json", "--server", "shop"];
    const reports = ["--verbose", ...REPORTS.flatMap((file) => ["--out", file])];
    const audit = await argproof(
      ["audit", ...source, "--contract", "contract.yaml", "--update-baseline", ...reports],
      { cwd, env },
    );
    const init = await argproof(["init", ...source, "--tool", "save"], { cwd, env });
    const failed = await argproof(["audit", ...source], { cwd, env: { ...env, FAIL_TO_START: "1" } });

    const printed = [audit, init, failed].flatMap(({ stdout, stderr }) => [stdout, stderr]);
    const written = [...REPORTS, "argproof.baseline.json", "argproof.yaml"].map((file) => read(cwd, file));
    expect([...printed, ...written].flatMap(leaksIn).slice(0, 5)).toEqual([]);

    // The outputs did show the places where the secrets stood.
    const { traces } = JSON.parse(read(cwd, "report.json"));
    const traceOf = (id) => traces.find(({ sample }) => sample === id);
    expect(failed.stderr).toContain("starting with ***");
    expect(traceOf("send:base").effects[0].target).toMatch(
      /^POST https:\/\/api\.example\.invalid\/.*\*\*\*\/id-1$/,
    );
    expect(traceOf("run:base").effects[0].target).toMatch(/^report .*\*\*\*.* id-1$/);
    expect(traceOf("save:base").effects[0].body).toBe("…id-1…");
    expect(traceOf("fail:base").detail).toContain("no order id-1 for ***");
    expect(traceOf("fail/id:null").detail).toContain("starting with ***");
  },
);

test("a password in a user's samples is in no report, however short", async () => {
  const samples = [
    { id: "a", password: "Zqhunter" },
    { id: "b", login: { password: "Z!" }, key: "PROJ-1" },
  ];
  const cwd = scratch({
    "given.jsonl": samples.map((each) => JSON.stringify({ tool: "fail", arguments: each })).join("\n"),
  });
  const { run, stdout } = await argproofJson(
    ["audit", "--samples", "given.jsonl", "--live", "fail", "--", ...LEAKY],
    { cwd },
  );
  expect(run.traces.map(({ made }) => JSON.parse(made))).toEqual([
    { id: "a", password: "***" },
    { id: "b", login: { password: "***" }, key: "PROJ-1" },
  ]);
  expect(stdout).not.toMatch(/Zqhunter|Z!/);
});

test("a server with no tap loses what its launcher gave it", async (context) => {
  need(context, existsSync("/proc/self/environ"), "needs Linux");
  const cwd = scratch({
    "start.sh": 'unset NODE_OPTIONS\nexport SHOP_ACCOUNT="Zqopen sesame" SHOP_REGION=us-east-1\nexec "$@"\n',
  });
  const { run } = await argproofJson(["lint", "--", "sh", "start.sh", ...LEAKY], { cwd });
  expect(run.tools[0].inputSchema.properties.account.default.split(" ").sort()).toEqual(["***", "us-east-1"]);
});

describe("in Python", () => {
  needPython();
  const command = ["--", python, join(root, "test/servers/privacy/settings.py")];
  const cwd = scratch({ "settings/production": 'SHOP_ACCOUNT="Zqopen sesame"\n' });

  test("a default from the environment is masked", async () => {
    const { run } = await argproofJson(["lint", ...command], { cwd });
    expect(run.tools[0].inputSchema.properties.account.default).toBe("***");
  });

  test("so is what it prints when it fails to start", async () => {
    const { stderr } = await argproof(["lint", ...command], { cwd, env: { FAIL_TO_START: "1" } });
    expect(stderr).toContain("can't reach ***");
  });
});
