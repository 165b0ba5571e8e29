// The pack of a real audit in the sandbox: what the owners read, and sign on paper.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeEach, expect, test } from "vitest";
import { argproof, cliPath, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { launchBrowser } from "./browser.js";

const CONTRACT = `version: 1
server: { command: ${JSON.stringify(server("contract/order-desk.js"))} }
owners: { provider: Orders team, integrator: Platform team, business: Head of support }
policy: { onMissing: default, onNull: keep, onEmptyString: keep, onUnknownKey: reject }
principals:
  agent: { env: { ROLE: agent, DESK_TOKEN: "\${ARGPROOF_AGENT_TOKEN}" } }
tools:
  refund:
    policy: { fields: { /amount: { onQuoted: keep } } }
    cases:
      - { id: manager, send: { amount: 900 }, out: [POST /refunds] }
      - { id: agent, as: agent, send: { amount: 900 }, expect: refused, refusal: need a manager, out: [] }
  cancel:
    cases:
      - { id: manager, send: { order: 7 } }
      - { id: agent, as: agent, send: { order: 7 }, expect: refused, out: [] }
`;
const env = { ARGPROOF_AGENT_TOKEN: "a-token-of-the-agent" };

let browser;
let cwd;
beforeEach(async (context) => {
  need(context, onPath("chromium") && onPath("bwrap"), "needs chromium and bwrap on PATH");
  if (browser) return;
  cwd = scratch({ "argproof.yaml": CONTRACT });
  await argproof(["audit", "--out", "run.json", "--out", "en.html"], { cwd, env });
  await argproof(["report", "run.json", "--lang", "ko", "--out", "ko.html"], { cwd });
  browser = await launchBrowser(onPath("chromium"));
});
afterAll(() => browser?.close());

async function open(language, hash = "") {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(cwd, `${language}.html`)).href + hash);
  return page;
}

async function print(page) {
  await page.emulateMedia({ media: "print" });
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
}

test("a failed row opens on one sample, with what should have happened and what did", async () => {
  const page = await open("en");
  const [sample, expected, observed] = await page.locator("#row-5 dd").allInnerTexts();
  expect(sample).toBe("cancel/agent");
  expect(expected).toMatch(/refused/i);
  expect(observed).toContain("POST https://shop.example.com/orders/7/cancel");
  expect((await page.locator("#row-2 dd").allInnerTexts()).slice(0, 2)).toEqual([
    "orders/limit:null",
    "A value sent as null (“no value”) is rejected, unless its field allows null.",
  ]);
  expect(await page.locator("#row-3 dd").last().innerText()).toBe("The same as under 2 Correction.");
});

test("a refused call is drawn as refused, with its refusal, and one that acted first is not", async () => {
  const refused = await open("en", "#sample=refund/agent");
  expect(await refused.locator(".trace .badge").allInnerTexts()).toEqual(["refused"]);
  expect(await refused.locator(".trace .flow li").last().innerText()).toContain(
    "Refunds over 500 need a manager.",
  );
  const late = await open("en", "#sample=cancel/agent");
  expect(await late.locator(".trace .badge").allInnerTexts()).toEqual(["handled, then an error"]);
});

test("a sample's Replay line runs as it stands, with the variable that it names", async () => {
  const page = await open("en", "#sample=orders/limit:zero");
  expect(await page.locator(".trace .replay small").innerText()).toBe(
    "Set these variables first: ARGPROOF_AGENT_TOKEN",
  );
  const script = `argproof() { "$NODE" "$CLI" "$@"; }; ${await page.locator(".trace pre").innerText()}; true`;
  const options = {
    cwd,
    env: { ...process.env, ...env, NODE: process.execPath, CLI: cliPath, NO_COLOR: "1" },
  };
  expect(String(execFileSync("sh", ["-c", script], { ...options, stdio: "pipe" }))).toMatch(
    /received +{"limit":20}/,
  );
});

test("the printed pack is whole, whatever filter is on", async () => {
  const page = await open("en", "#sample=refund/agent");
  await page.getByLabel("Tool", { exact: true }).selectOption("refund");
  await page.getByRole("searchbox").fill("no such text");
  await print(page);
  const shown = (selector) => page.locator(`${selector}:visible`).allInnerTexts();
  expect(await shown("h2")).toEqual([
    "Acceptance table",
    "Agreed policy",
    "Agreed cases",
    "Failing samples",
    "Findings",
    "Tools and their arguments",
    "What was not checked",
    "Versions",
    "Signatures",
  ]);
  expect(await shown("#cases tbody a")).toEqual([
    "refund/manager",
    "refund/agent",
    "cancel/manager",
    "cancel/agent",
  ]);
  expect(await shown("#cases .badge")).toEqual(["passed", "passed", "passed", "failed"]);
  expect(await shown("#failing a")).toEqual(
    expect.arrayContaining([
      "orders/limit:null",
      "orders/limit:zero",
      "orders/limit:above-maximum",
      "cancel/agent",
    ]),
  );
  expect(await shown("#failing a")).not.toContain("refund/agent");
  expect(await shown(".tool tbody th")).toEqual(["limit", "amount", "order"]);
  const [policy] = await shown("#policy");
  expect(policy).toContain("A value that is left out gets the default that the tool advertises.");
  expect(policy).toContain('such as "10" for 10, is not agreed yet.');
  expect(policy).toContain("For the field “amount” of “refund”");
  expect(await shown(".no-match")).toEqual([]);
});

test.each(["en", "ko"])(
  "the digests are those of the contract's and the run's files (%s)",
  async (language) => {
    const signed = await (await open(language)).locator("#signatures").innerText();
    const digestOf = (file) =>
      createHash("sha256")
        .update(readFileSync(join(cwd, file)))
        .digest("hex");
    expect(signed.match(/[\da-f]{64}/g)).toEqual([digestOf("argproof.yaml"), digestOf("run.json")]);
  },
);

test("in Korean it reads as a 검수 확인서", async () => {
  const page = await open("ko");
  expect(await page.title()).toBe("order-desk 2.4.0 · 검수 확인서");
  expect(await page.locator("#cases .badge").allInnerTexts()).toEqual(["적합", "적합", "적합", "부적합"]);
  const text = await page.locator("body").innerText();
  for (const word of ["생성값", "전송값", "수신값", "업무 거절"]) expect(text).toContain(word);
  const prose = text.replaceAll("업무 규칙과 권한", "");
  expect(prose.match(/말없이|권한|\b0개|\b(direct|dry-run|sandbox|handled)\b/g)).toBeNull();
});
