import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeEach, expect, test } from "vitest";
import { argproof, scratch } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { launchBrowser } from "./browser.js";
import { contract, finding, fullRun, HOSTILE, run, runFilledWith, trace } from "./runs.js";

let browser;
beforeEach(async (context) => {
  need(context, onPath("chromium"), "needs chromium on PATH");
  browser ??= await launchBrowser(onPath("chromium"));
});
afterAll(() => browser?.close());

async function written(given, name, flags = []) {
  const cwd = scratch({ "run.json": JSON.stringify(given) });
  const { stderr } = await argproof(["report", "run.json", "--out", name, ...flags], { cwd });
  expect(stderr).toBe("");
  return join(cwd, name);
}

/** `troubles` collects every error, dialog and request for something other than the page. */
async function open(given, { flags, ...options } = {}) {
  const url = pathToFileURL(await written(given, "report.html", flags)).href;
  const page = await browser.newPage(options);
  const troubles = [];
  page.on("request", (request) => request.url().split("#")[0] === url || troubles.push(request.url()));
  for (const event of ["pageerror", "console", "dialog"])
    page.on(event, (each) => troubles.push(`${event} ${each.text?.() ?? each}`));
  await page.goto(url);
  const samples = () => page.locator("#traces h4").allTextContents();
  return { page, troubles, samples };
}

test("the verdict, acceptance table, findings and signatures read without JavaScript", async () => {
  const { page, samples } = await open(fullRun(), { javaScriptEnabled: false });
  expect(await page.locator(".verdict strong").innerText()).toBe("Failed");
  expect(await page.locator("h2").first().innerText()).toBe("Acceptance table");
  expect(await page.locator("#acceptance .badge").allInnerTexts()).toEqual([
    "passed",
    "failed",
    "passed",
    "passed",
    "not checked",
    "not checked",
  ]);
  expect(await page.locator(".cause").first().innerText()).toContain("Mend it.");
  const owners = ["Search team", "Platform team", "Support lead"];
  expect(await page.locator(".top dl").first().locator("dd").allInnerTexts()).toEqual(owners);
  expect(await page.locator(".signatures strong").allInnerTexts()).toEqual(owners);
  expect(await page.locator(".method").innerText()).toMatch(
    /^No AI model .* No host \(vercel\) was connected to the server/,
  );
  expect(await samples()).toHaveLength(5);
  expect(await page.locator("#filters").isVisible()).toBe(false);
});

test("a trace is drawn stage by stage, with the changed field marked and the unseen named", async () => {
  const { page } = await open(fullRun());
  const stages = (index) => page.locator(".trace").nth(index).locator(".flow li").allTextContents();
  expect(await stages(0)).toEqual([
    "made{}",
    "sentthe same",
    'corrected server{"limit":20}',
    "validated serverpassed",
    'received{"limit":20}',
  ]);
  expect(await stages(2)).toEqual([
    'made{"limit":0}',
    "sentthe same",
    "corrected serverreplaced",
    "validatednot seen",
    'received{"limit":20}',
  ]);
  expect(await page.locator(".trace").nth(2).locator("mark").allTextContents()).toEqual([
    '"limit":0',
    '"limit":20',
  ]);
});

test("filters narrow the traces and the matrix, and the page loads nothing", async () => {
  const { page, troubles, samples } = await open(fullRun());
  await page.getByLabel("Outcome", { exact: true }).selectOption("rejected");
  expect(await samples()).toEqual(["search/limit:zero", "fetch/limit:zero"]);
  await page.getByLabel("Tool", { exact: true }).selectOption("fetch");
  expect(await samples()).toEqual(["fetch/limit:zero"]);
  expect(await page.locator("#matrix tbody th a").allTextContents()).toEqual(["fetch/limit:zero"]);
  await page.getByLabel("Changed only").check();
  expect(await page.locator("#traces [role=status]").innerText()).toBe("Nothing matches");
  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByLabel("Search", { exact: true }).fill("MISSING");
  expect(await samples()).toEqual(["search/limit:missing", "search/limit:missing"]);
  expect(troubles).toEqual([]);
});

test("by keyboard alone, an acceptance row leads to its traces and filters", async () => {
  const { page, samples } = await open(fullRun());
  await page.locator("#acceptance a").first().focus();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await page.locator("#selection").waitFor();
  expect(await page.locator("#selection strong").innerText()).toBe("2 Correction");
  expect(await samples()).toEqual(["search/limit:zero", "search/limit:zero"]);
  for (const key of ["Tab", "ArrowDown"]) await page.keyboard.press(key);
  expect(await page.locator("#traces header .badge").allTextContents()).toEqual(["handled"]);
});

/** Three findings of one cause, of which the last two are folded away. */
function runWithFindings() {
  const at = (tool, path, samples = []) =>
    finding({ tool, path, samples, message: `Off at ${tool}${path}.` });
  const findings = [
    at("search", "/limit", ["search/limit:zero"]),
    at("search", "/query"),
    at("fetch", "/limit"),
  ];
  return { ...fullRun(), findings };
}

test("findings and tools filter by tool, field and text", async () => {
  const { page } = await open(runWithFindings());
  const shown = async () =>
    (await page.locator(".finding:visible").allInnerTexts()).map((text) => /at (\S+)\./.exec(text)[1]);
  await page.getByLabel("Field", { exact: true }).selectOption("limit");
  expect(await shown()).toEqual(["search/limit", "fetch/limit"]);
  await page.getByLabel("Tool", { exact: true }).selectOption("fetch");
  expect(await shown()).toEqual(["fetch/limit"]);
  expect(await page.locator(".tool:visible :is(h3, li a)").allInnerTexts()).toEqual([
    "fetch",
    "Off at fetch/limit.",
  ]);
  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByRole("searchbox").fill("mend it");
  expect(await shown()).toHaveLength(3);
  await page.getByRole("searchbox").fill("no such text");
  expect(await page.locator("#findings").innerText()).toBe("Findings\n\nNothing matches");
});

test("search finds a sample by any text on its card or in its row of the matrix", async () => {
  const { page, samples } = await open(fullRun());
  const found = {};
  for (const text of ["useDefaults", "too small", "differs", "--through vercel", "breaks the schema"]) {
    await page.getByRole("searchbox").fill(text);
    found[text] = (await samples()).length;
  }
  expect(found).toEqual({
    useDefaults: 2,
    "too small": 2,
    differs: 2,
    "--through vercel": 2,
    "breaks the schema": 3,
  });
});

test("the matrix shows each value sent, and marks the rows that differ", async () => {
  const { page } = await open(fullRun());
  const cells = (index) => page.locator("#matrix tbody tr").nth(index).locator("> *").allInnerTexts();
  expect(await cells(0)).toEqual(["search/limit:zero differs", '{"limit":0}', "limit=20", "rejected"]);
  expect(await cells(1)).toEqual(["search/limit:missing", "{}", "limit=20", "limit=20"]);
});

test("a link to a folded finding, or to a sample on a later page, survives a reload", async () => {
  const late = "t/a b&c=#%한\ud800";
  const traces = [...Array.from({ length: 30 }, (_, index) => trace(`t/${index}`)), trace(late)];
  const { page, samples, troubles } = await open({ ...runWithFindings(), traces });
  await page.locator(".tool a", { hasText: "Off at fetch/limit." }).click();
  await page.reload();
  const target = page.locator(".finding:target");
  expect(await target.innerText()).toContain("Off at fetch/limit.");
  expect((await target.boundingBox()).y).toBeLessThan(200);
  await page.getByRole("button", { name: "Next" }).click();
  await page.locator("#traces h4 a").last().click();
  await page.reload();
  expect(await samples()).toEqual(["t/a b&c=#%한\\ud800"]);
  expect(troubles).toEqual([]);
});

test("a sample's Replay line is copied whole, and names the variables that it needs", async () => {
  const given = fullRun();
  given.source.args = ["--url", "https://shop.example/mcp", "--header", "Authorization: ***"];
  given.contract = { ...given.contract, variables: ["ARGPROOF_GUEST"] };
  const { page } = await open(given);
  const replay = page.locator(".trace .replay").nth(1);
  await replay.getByRole("button").click();
  expect(await replay.locator("small").innerText()).toBe(
    "Set these variables first: ARGPROOF_GUEST, ARGPROOF_AUTHORIZATION",
  );
  await page.getByRole("searchbox").press("ControlOrMeta+V");
  expect(await page.getByRole("searchbox").inputValue()).toBe(
    `argproof replay search/limit:missing --dry-run --through vercel --url https://shop.example/mcp --header 'Authorization: '"\${ARGPROOF_AUTHORIZATION:?}"`,
  );
});

test("a handler's own error is not drawn as a plain success", async () => {
  const failed = { received: "{}", reply: "isError", detail: "Out of stock" };
  const effects = [{ kind: "http", target: "GET https://shop.example/stock", status: 200 }];
  const traces = [trace("t/a", { ...failed, effects }), trace("t/b", failed)];
  const { page } = await open(run({ traces }));
  expect(await page.locator(".trace .badge").allInnerTexts()).toEqual([
    "handled, then an error after the stand-in's answer",
    "handled, then an error",
  ]);
  expect(await page.locator(".flow li").last().innerText()).toContain("Out of stock");
});

test("two findings on one field each link to their own samples", async () => {
  const ids = ["search/one", "search/two"];
  const findings = ids.map((id) => finding({ tool: "search", path: "/limit", samples: [id] }));
  const { page, samples } = await open(run({ traces: ids.map((id) => trace(id)), findings }));
  await page.locator('.finding a[href^="#samples-of"]').first().click();
  await expect.poll(samples).toEqual(["search/one"]);
});

test("a back end's answer has a status only where the contract gives one", async () => {
  const backend = [
    { when: "git rev-parse *", reply: '"main"' },
    { when: "GET /orders/*", status: 403 },
  ];
  const cases = [{ sample: "search/one", tool: "search", expect: "handled" }];
  const { page } = await open(run({ contract: { ...contract, backend, cases } }));
  expect(await page.locator("#cases li").allTextContents()).toEqual([
    'git rev-parse * → "main"',
    "GET /orders/* → 403",
  ]);
});

test("a long run is paged", async () => {
  const { page, samples } = await open(
    run({ traces: Array.from({ length: 45 }, (_, index) => trace(`t/${index}`)) }),
  );
  await page.getByRole("button", { name: "Next" }).focus();
  for (let press = 0; press < 3; press++) await page.keyboard.press("Enter");
  expect(await samples()).toEqual(["t/40", "t/41", "t/42", "t/43", "t/44"]);
  expect(await page.getByRole("status").innerText()).toBe("41–45 of 45");
});

test("markup in a name or value stays text", async () => {
  const { page, troubles, samples } = await open(runFilledWith(HOSTILE));
  await page.getByLabel("Tool", { exact: true }).selectOption({ index: 1 });
  const shown = expect.stringContaining("</script><img src=x onerror=alert(1)>\"'&amp;");
  expect(await samples()).toEqual([shown, shown]);
  expect(await page.locator("h1").innerText()).toEqual(shown);
  expect(await page.locator("img").count()).toBe(0);
  expect(troubles).toEqual([]);
});

test.each(["en", "ko"])("on a phone in the dark, nothing runs off the side (%s)", async (language) => {
  const options = { viewport: { width: 360, height: 740 }, colorScheme: "dark", flags: ["--lang", language] };
  for (const given of [fullRun(), runFilledWith("long".repeat(40))]) {
    const { page } = await open(given, options);
    const seen = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
    ]);
    expect(seen).toEqual([360, "rgb(18, 22, 29)"]);
  }
});

test("print is light, unfolded and without controls", async () => {
  const { page } = await open(fullRun(), { colorScheme: "dark" });
  await page.emulateMedia({ media: "print" });
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(
    "rgb(255, 255, 255)",
  );
  expect(await page.locator("#acceptance details dl").isVisible()).toBe(true);
  expect(await page.locator("#filters").isVisible()).toBe(false);
});

test("an XML parser reads a JUnit report of any text", async () => {
  const xml = readFileSync(await written(runFilledWith(`${HOSTILE}\ud800`), "report.xml"), "utf8");
  const page = await browser.newPage();
  const read = await page.evaluate((source) => {
    const parsed = new DOMParser().parseFromString(source, "text/xml");
    return {
      error: parsed.querySelector("parsererror")?.textContent,
      failure: parsed.querySelector("failure")?.getAttribute("message"),
    };
  }, xml);
  expect(read).toEqual({
    failure: expect.stringContaining("\\ufffe</script><img src=x onerror=alert(1)>\"'&amp;]]>"),
  });
});
