// Breaks a sound run in random ways, judges it again, and reads each row against the traces alone.
import fc from "fast-check";
import { expect, test } from "vitest";
import { withAcceptance } from "../../src/acceptance/apply-contract.ts";
import { judge } from "../../src/rules/judge.ts";
import { prepareSchema } from "../../src/schema/prepare.ts";
import { changesBy } from "../../src/trace/changes.ts";
import { noticeText } from "../../src/wording/wording.ts";
import { AGENT, audit, MANAGER, needSandbox, orders, statuses } from "./support.js";

needSandbox();

const PAYMENT = { kind: "http", target: "POST https://api.example.com/refunds", body: '{"amount":100001}' };
const isDirect = ({ via }) => via === "direct";
const entering = (trace, received, layer = "server") => ({
  ...trace,
  ...{ outcome: "handled", evidence: "handler", reply: "success", received: JSON.stringify(received) },
  changes: changesBy(layer, JSON.parse(trace.made ?? "{}"), received),
});

/** Each is the traces that it can strike, and what it does to one. */
const FAULTS = [
  [(t) => isDirect(t) && t.valid === false && t.made, (t) => entering(t, JSON.parse(t.made))],
  [
    (t) => isDirect(t) && t.valid === false && t.path === "/limit",
    (t) => entering(t, { status: "paid", limit: 20 }),
  ],
  [(t) => t.sample === "search/limit:missing", (t) => entering(t, { status: "paid", limit: 30 })],
  [
    (t) => !isDirect(t) && t.outcome === "handled",
    (t) => ({ ...t, outcome: "rejected", sent: undefined, received: undefined, changes: [] }),
  ],
  [
    (t) => !isDirect(t) && t.sample === "search/limit:valid",
    (t) => ({ ...entering(t, { status: "paid", limit: 2 }, t.via), sent: '{"status":"paid","limit":2}' }),
  ],
  [
    (t) => !isDirect(t),
    (t) => ({ ...t, outcome: "skipped", sent: undefined, received: undefined, changes: [] }),
  ],
  [(t) => isDirect(t) && t.valid === false, (t) => ({ ...t, outcome: "crashed", evidence: "response" })],
  [(t) => isDirect(t) && t.sample === "refund/agent", (t) => ({ ...t, reply: "success", detail: undefined })],
  [(t) => isDirect(t) && t.sample === "refund/agent", (t) => ({ ...t, effects: [PAYMENT] })],
  [
    (t) => isDirect(t) && t.sample === "refund/agent",
    (t) => ({ ...t, detail: "user.may is not a function" }),
  ],
  [(t) => isDirect(t) && t.sample === "refund/manager", (t) => ({ ...t, effects: undefined })],
];

function withFaults(run, strikes) {
  const traces = [...run.traces];
  for (const [[canStrike, strike], pick] of strikes) {
    const targets = traces.filter(canStrike);
    const target = targets[pick % targets.length];
    if (target) traces[traces.indexOf(target)] = strike(target);
  }
  const tools = run.tools.map((tool) => ({ tool, ...prepareSchema(tool.inputSchema) }));
  const { findings } = judge(tools, { ...run, traces, profiles: [] });
  return withAcceptance({ ...run, traces, findings });
}

/** By row: what must be so of the traces if it passes, and the words that its sentence must then hold. */
function claims({ traces }) {
  const direct = traces.filter(isDirect);
  const hosted = traces.filter((t) => !isDirect(t) && t.outcome !== "skipped");
  const named = (sample) => direct.find((t) => t.sample === sample);
  const sent = hosted.filter((t) => t.sent !== undefined);
  const invalid = direct.filter((t) => t.valid === false);
  const handled = direct.filter((t) => t.outcome === "handled");
  const absent = direct.filter((t) => ["missing", "null", "empty"].includes(t.scenario));
  const keepsPolicy = (t) => (t.valid ? JSON.parse(t.received).limit === 20 : t.outcome === "rejected");
  const { reply, effects, detail } = named("refund/agent");
  const value = (text) => text && JSON.stringify(Object.entries(JSON.parse(text)).sort());
  return [
    [
      sent.every((t) => value(t.sent) === value(t.made ?? "{}")),
      `sent ${sent.length} of ${hosted.length} samples`,
    ],
    [absent.every(keepsPolicy), `in ${absent.length} samples`],
    [
      invalid.every((t) => t.outcome === "rejected"),
      `rejected ${invalid.length} invalid samples, and let none`,
    ],
    [
      handled.every((t) => t.valid) && named("refund/manager").effects !== undefined,
      `${handled.length} samples reached`,
    ],
    [reply === "isError" && !effects && detail === "That is over the limit.", "refused 1 well-formed call"],
    [
      hosted.every(
        (t) => t.outcome === named(t.sample).outcome && value(t.received) === value(named(t.sample).received),
      ),
      `${hosted.length} of ${hosted.length} samples`,
    ],
  ];
}

const CONTRADICTED_BY = {
  "invalid-accepted": [3, 4],
  "invalid-replaced": [3, 4],
  "default-differs": [2],
  "server-crashed": [3],
};

test("no row passes beside what contradicts it, and its counts are its traces'", async () => {
  const cases = [{ ...MANAGER, out: ["POST /refunds"] }, AGENT];
  const { run: sound } = await audit(orders({ refund: { cases } }, { through: ["sdk1"] }));
  expect(statuses(sound)).toEqual(Array(6).fill("passed"));

  const seen = new Set();
  const strikes = fc.array(fc.tuple(fc.constantFrom(...FAULTS), fc.nat(99)), { maxLength: 3 });
  const holds = fc.property(strikes, (chosen) => {
    const run = withFaults(sound, chosen);
    const errors = run.findings.filter(({ severity, layer }) => severity === "error" && !layer);
    for (const [index, [isTrue, words]] of claims(run).entries()) {
      const row = run.acceptance[index];
      seen.add(`${row.boundary} ${row.status}`);
      if (row.status !== "passed") continue;
      expect(isTrue, `row ${row.boundary}`).toBe(true);
      expect(noticeText(row, "en")).toContain(words);
      expect(errors.filter(({ rule }) => CONTRADICTED_BY[rule]?.includes(row.boundary))).toEqual([]);
    }
    if (errors.length > 0) expect(statuses(run)).toContain("failed");
  });
  fc.assert(holds, { seed: 15, numRuns: 120 });
  for (const boundary of [1, 2, 3, 4, 5, 6]) expect(seen).toContain(`${boundary} failed`);
});
