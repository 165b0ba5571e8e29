import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach } from "vitest";
import { stringify } from "yaml";
import { sharedCache } from "../layers/support.js";
import { argproofJson, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

export const STRICT = {
  onMissing: "default",
  onNull: "keep",
  onEmptyString: "keep",
  onQuoted: "keep",
  onUnknownKey: "reject",
};

export const MEMBER_PAGE = { id: "member-page", send: { query: "shoes", limit: 50 } };
export const GUEST_PAGE = {
  id: "guest-page",
  as: "guest",
  send: { query: "shoes", limit: 50 },
  expect: "refused",
};

export function contractText({ on = "plain.js", cases, ...keys } = {}) {
  return stringify({
    version: 1,
    server: { command: server(`contract/${on}`) },
    correctedBy: "server",
    policy: STRICT,
    principals: { guest: { env: { ROLE: "guest" } } },
    tools: { search: { example: { query: "shoes" }, cases } },
    ...keys,
  });
}

/** A folder with a contract for the server `on`, of test/servers/contract. */
export const project = (keys) => scratch({ "argproof.yaml": contractText(keys) });

/** The test servers take their faults from `env`. */
export const audit = (cwd, env = {}, ...flags) =>
  argproofJson(["audit", "--install", ...flags], { cwd, env: { ...sharedCache, ...env } });

export const row = (run, boundary) => run.acceptance[boundary - 1];
export const statuses = (run) => run.acceptance.map(({ status }) => status);
export const findingsOf = (run, rule) => run.findings.filter((finding) => finding.rule === rule);
export const baselineFile = (folder) => join(folder, "argproof.baseline.json");
export const baselineIn = (folder) => readFileSync(baselineFile(folder), "utf8");

export const MANAGER = { id: "manager", send: { amount: 100_001 } };
export const AGENT = { id: "agent", as: "agent", send: { amount: 100_001 }, expect: "refused" };

/** A folder with a contract for orders.js. */
export const orders = (tools = {}, keys = {}) =>
  project({ on: "orders.js", principals: { agent: { env: { ROLE: "agent" } } }, tools, ...keys });

export const needSandbox = () =>
  beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));
export const messagesOf = (run, rule) => findingsOf(run, rule).map(({ message }) => message);
export const results = (run) => run.contract.cases.map(({ result }) => result);
