import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Ajv2020 from "ajv/dist/2020.js";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import fleetSchema from "../../schemas/fleet.schema.json";
import runSchema from "../../schemas/run.schema.json";
import { exitCodeOf } from "../../src/run/fleet.ts";
import { launchBrowser } from "../report/browser.js";
import { argproof, cliPath, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

const entry = ([command, ...args], env) => ({ command, args, env });
const raw = (how, env) => entry(server("node/raw.js", how), env);
const HOSTILE = "</script><b>x";
const mcpServers = {
  good: raw("plain"),
  dies: raw("dies", { SERVICE_API_KEY: "k3y-0f-the-broken-one" }),
  [HOSTILE]: raw("plain", { SCHEMA: '{"type":"array"}' }),
  off: { ...raw("plain", { WIRE: "off.log" }), disabled: true },
  misread: { command: "node", args: "s.js" },
};

let cwd;
let result;
const output = (extension) => readFileSync(join(cwd, `fleet.${extension}`), "utf8");
const run = (...args) => argproof(args, { cwd });
const EXTENSIONS = ["json", "html", "md", "xml", "sarif"];

beforeAll(async () => {
  cwd = scratch({ "mcp.json": JSON.stringify({ mcpServers }) });
  result = await run(
    "lint",
    "--config",
    "mcp.json",
    ...EXTENSIONS.flatMap((each) => ["--out", `fleet.${each}`]),
  );
});

test("every entry is checked, a broken one stops no other, and a disabled one stays off", () => {
  const fleet = JSON.parse(output("json"));
  expect(fleet.servers.map(({ name, verdict }) => [name, verdict])).toEqual([
    ["good", "passed"],
    ["dies", "not-started"],
    [HOSTILE, "failed"],
    ["misread", "not-started"],
  ]);
  expect([result.code, fleet.disabled, existsSync(join(cwd, "off.log"))]).toEqual([1, ["off"], false]);
  const ajv = new Ajv2020({ strict: false }).addSchema(runSchema, "run.schema.json");
  expect(ajv.validate(fleetSchema, fleet), ajv.errorsText()).toBe(true);
});

test("the summary has a row for each server, the worst first, and each command was printed", () => {
  expect(result.stdout).toMatch(
    /Failed +schemas only +error root-not-object.*dies +Not started.*no config at all.*good +Passed.*off +Disabled/s,
  );
  expect(result.stdout).toContain("Failed  1 failed, 2 didn't start, 1 passed");
  expect(result.stderr).toMatch(/^dies: starting .*raw\.js dies$/m);
  expect([result.stdout, result.stderr, ...EXTENSIONS.map(output)].join()).not.toContain("k3y-0f");
});

test("JUnit, SARIF and Markdown name the server of each result", () => {
  expect(output("xml")).toMatch(/<testsuites name="argproof" tests="\d+" failures="1" errors="2"/);
  expect(output("xml")).toContain('<testsuite name="good.tool0"');
  const [{ results, invocations }] = JSON.parse(output("sarif")).runs;
  expect(results.map(({ message }) => message.text)).toContainEqual(expect.stringMatching(/^good: tool0: /));
  expect(invocations[0].executionSuccessful).toBe(false);
  expect(output("md")).toContain("| `dies` | **Not started** |");
});

test("the page opens each server's report", async (context) => {
  need(context, onPath("chromium"), "needs chromium on PATH");
  const browser = await launchBrowser(onPath("chromium"));
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(cwd, "fleet.html")).href);
  const [report] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByRole("link", { name: HOSTILE }).click(),
  ]);
  await report.waitForSelector("html.has-script");
  await report.click("nav a[href='#findings']");
  expect(await report.textContent("#findings")).toContain("root-not-object");
  expect(await page.locator("b").count()).toBe(0);
});

test("report draws a stored fleet again, or one server of it", async () => {
  expect(await run("report", "fleet.json")).toMatchObject({ code: 1, stdout: result.stdout });
  expect(await run("report", "fleet.json", "--server", "good")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Passed"),
  });
  const damaged = JSON.parse(output("json"));
  damaged.servers[2].run.tools = 1;
  writeFileSync(join(cwd, "damaged.json"), JSON.stringify(damaged));
  expect(await run("report", "damaged.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("/servers/2/run/tools"),
  });
});

test("diff compares two fleets server by server", async () => {
  const later = JSON.parse(output("json"));
  later.servers.pop();
  later.servers[0].run.tools[0].inputSchema.required = ["n"];
  writeFileSync(join(cwd, "later.json"), JSON.stringify(later));
  const { code, stdout } = await run("diff", "fleet.json", "later.json", "--format", "json");
  expect([code, JSON.parse(stdout).servers]).toMatchObject([
    1,
    [
      { name: "good", verdict: "failed", diff: { tools: [{ tool: "tool0" }] } },
      { name: "dies", verdict: "incomplete", change: "not-started" },
      { verdict: "passed" },
      { name: "misread", change: "removed" },
    ],
  ]);
});

test("--server repeats, and one server gives a run", async () => {
  const kindOf = async (...servers) =>
    JSON.parse(
      (
        await run(
          "lint",
          "--config",
          "mcp.json",
          "--format",
          "json",
          ...servers.flatMap((name) => ["--server", name]),
        )
      ).stdout,
    );
  expect((await kindOf("mis*", "good")).servers.map(({ name }) => name)).toEqual(["good", "misread"]);
  expect((await kindOf("go*")).kind).toBe("lint");
});

test.for([
  ["--live", "*"],
  ["--header", "Authorization: Bearer abc"],
])("%s is refused before anything starts", async (flag) => {
  const { code, stderr } = await run("audit", "--config", "mcp.json", ...flag);
  expect([code, stderr]).toEqual([
    2,
    `argproof: ${flag[0]} is for one server, and 5 are selected. Choose one with --server.\n`,
  ]);
});

test("the exit code is 1 if any failed, else 2 if any didn't start, else 3 if any is incomplete", () => {
  const runWith = (more) => ({ run: { kind: "lint", layers: [], tools: [], findings: [], ...more } });
  const servers = [
    runWith({ findings: [{ severity: "error" }] }),
    { verdict: "not-started", error: "" },
    runWith({ tools: [{ inconclusive: true }] }),
    runWith(),
  ];
  expect(servers.map((_, index) => exitCodeOf({ servers: servers.slice(index) }, "error"))).toEqual([
    1, 2, 3, 0,
  ]);
  expect(exitCodeOf({ servers }, "never")).toBe(2);
});

test("Ctrl-C ends every server", async () => {
  const marker = join(scratch({ pids: "" }), "pids");
  const stalls = raw("leaves-children", { MARKER: marker, STALL: "1" });
  const folder = scratch({ "mcp.json": JSON.stringify({ mcpServers: { a: stalls, b: stalls } }) });
  const child = spawn(process.execPath, [cliPath, "lint", "--config", "mcp.json", "--timeout", "600"], {
    cwd: folder,
  });
  onTestFinished(() => void child.kill());
  const pids = () => readFileSync(marker, "utf8").split("\n").filter(Boolean);
  await expect.poll(() => pids().length, { timeout: 60_000 }).toBe(6);
  child.kill("SIGINT");
  await once(child, "exit");
  const isRunning = (pid) => {
    try {
      return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch {
      return false;
    }
  };
  await expect.poll(() => pids().filter(isRunning), { timeout: 60_000 }).toEqual([]);
});
