import stringWidth from "fast-string-width";
import { expect, test } from "vitest";
import { render, renderPlan, renderReplay } from "../../src/report/render.js";
import { argproof } from "../support/cli.js";
import { finding, fullRun, HOSTILE, run, runFilledWith, tool, trace } from "./runs.js";

const defaults = { language: "en", failOn: "error" };
const terminal = (given, options) => [...render(given, "terminal", { ...defaults, ...options })].join("");

test("a whole report", () => {
  expect(terminal(fullRun())).toBe(`error made-up  Something is off.
  search  Something is off.
          sent      {"limit":0}
          received  {"limit":20}
  Fix     Mend it.
  Replay  argproof replay search/limit:zero -- node server.js

Acceptance table
  Boundary                   Status       Reason
  1 Made and sent            passed       Reason 1.
  2 Correction               failed       Reason 2.
  3 Validation               passed       Reason 3.
  4 Handler entry            passed       Reason 4. Attested by the supplier.
  5 Business and permission  not checked  Reason 5. Waived: The gateway checks access
  6 Host or SDK swap         not checked  Reason 6.

Source    shop 1.0.0 (node server.js)
Layers    server: @modelcontextprotocol/sdk 1.32.3; protocol 2025-11-25; options useDefaults=true
          vercel: ai 6.0.1; protocol unknown; options unknown
Tools     dry-run (the handler did not run): search, fetch
          skipped (no call was sent): wipe
Accepted  agreed fetch /url: An old host needs it
Skipped   wipe: No tap holds it. Use --live.

Failed  1 error, 1 accepted, 1 acceptance row failed, 1 acceptance row not checked, 1 tool not checked
        (3 tools, 3 samples)
`);
});

function sharedCause() {
  const misspelled = (name, key, after) =>
    trace(`${name}/${key}:misspelled`, {
      scenario: "misspelled",
      path: `/${key}_`,
      made: `{"${key}_":true}`,
      received: after ? `{"${key}":${after}}` : "{}",
      changes: after ? [{ path: `/${key}`, kind: "filled", layer: "server", after }] : [],
    });
  const traces = [
    trace("a/unknown"),
    misspelled("b", "head"),
    misspelled("c", "sort", '"name"'),
    misspelled("d", "dry", "false"),
  ];
  return run({
    tools: traces.map((each) => tool(each.tool)),
    traces,
    findings: [
      finding({ rule: "slight", severity: "note", tool: "a" }),
      ...traces.map((each) => finding({ tool: each.tool, samples: [each.sample] })),
    ],
  });
}

test("one cause is told once, by the misspelling that turned a boolean round", () => {
  const text = terminal(sharedCause());
  expect(text).toContain(`  d  Something is off.
     sent      {"dry_":true}
     received  {"dry":false}
  Where   d, c, b, a
  Fix     Mend it.

note slight  Something is off. (a)
`);
  expect(text.match(/^warning/gm)).toHaveLength(1);
  expect(text).toContain("Passed  1 warning, 1 note (4 tools, 4 samples)");
});

test("--verbose shows every finding", () => {
  expect(terminal(sharedCause(), { verbose: true }).match(/^ {2}[a-d] {2}Something/gm)).toHaveLength(5);
});

const exampleFor = (more) =>
  terminal(
    run({ traces: [trace("t/s", more)], findings: [finding({ tool: "t", path: "/b/c", samples: ["t/s"] })] }),
  );

test("a long value keeps the field in question, and its exact digits", () => {
  const made = `{"a":"${"x".repeat(300)}","b":{"z":1,"y":2,"c":10.0}}`;
  expect(exampleFor({ made })).toContain('sent      {…,"b":{…,"c":10.0}}\n');
});

test("a value that JSON can't hold is spelled short, but a user's own key is not taken for one", () => {
  const made = '{"k":{"$argproof":"Date"}}';
  const received =
    '{"u":{"$argproof":"undefined"},"d":{"$argproof":"Date","value":"2027"},"s":{"$argproof":"set","json":[1]}}';
  expect(exampleFor({ made, received })).toContain(
    `sent      ${made}\n     received  {"u":undefined,"d":Date("2027"),"s":set([1])}`,
  );
});

test("a sandboxed call shows what went out, and claims nothing received", () => {
  const text = exampleFor({
    evidence: "effect",
    effects: [{ kind: "process", target: "kubectl delete --force" }],
  });
  expect(text).toContain("went out  kubectl delete --force");
  expect(text).not.toContain("received");
});

test("a comparison puts differing rows first, and lists a row that is too wide", () => {
  const compared = { ...fullRun(), kind: "compare" };
  expect(terminal(compared)).toContain(`Samples by layers: 1 of 3 differ
  Sample                direct    vercel
  search/limit:zero     limit=20  rejected
  search/limit:missing  limit=20  limit=20
  fetch/limit:zero      rejected  -
`);
  expect(terminal(compared, { width: 40 })).toContain(
    "  search/limit:missing\n    direct, vercel: limit=20\n",
  );
});

test("a reply alone is not called unchanged", () => {
  const traces = [
    trace("t/s", { evidence: "response" }),
    trace("t/s", { via: "ajv", evidence: "validator", received: "{}" }),
  ];
  expect(terminal(run({ kind: "compare", traces }))).toContain("t/s     handled  unchanged");
});

test("the providers table", () => {
  const objection = finding({
    rule: "provider-unsupported",
    severity: "error",
    tool: "b",
    layer: "gemini",
    accepted: "Known",
  });
  const linted = run({
    kind: "lint",
    tools: [tool("a"), tool("b")],
    profiles: ["gemini", "vscode"],
    findings: [objection],
  });
  expect(terminal(linted)).toContain(`  Tool  gemini      vscode
  b     1 error     none known
  a     none known  none known
`);
});

test("a recording counts each mistake, the most frequent first", () => {
  const call = (number, more) =>
    trace(`s/call-${number}`, { origin: "recorded", made: undefined, sent: undefined, ...more });
  const quoted = { issues: [{ path: "/limit", keyword: "type", type: "string" }] };
  const traces = [
    call(1, { issues: [{ path: "/?dryRun", keyword: "unknownKey" }] }),
    call(2, { ...quoted, outcome: "rejected" }),
    call(3, quoted),
    call(4),
  ];
  expect(
    terminal(run({ kind: "recording", traces })),
  ).toContain(`Real traffic: 3 of 4 calls had a mistake or were changed
  Tool  Field    Calls  Outcomes               What happened
  s     limit    2 / 4  rejected 1, handled 1  wrong type: string
  s     ?dryRun  1 / 4  handled 1              a misspelling of dryRun
`);
});

test("a recording, which no rule judges, is not called passed", () => {
  expect(terminal(run({ kind: "recording" }))).toMatch(/^Recorded {2}no rules were run/m);
});

test("Korean columns line up", () => {
  const rows = terminal(fullRun(), { language: "ko" })
    .split("\n")
    .filter((line) => line.includes("Reason "));
  expect(rows.map((line) => stringWidth(line.split("Reason")[0]))).toEqual([30, 30, 30, 30, 30, 30]);
});

test("a replay shows every step", () => {
  const { traces } = fullRun();
  expect(
    [...renderReplay(run({ traces: [traces[0]] }), defaults)].join(""),
  ).toContain(`search/limit:missing  valid by the schema
  made       {}
  sent       {}
  corrected  {"limit":20} (server)
  validated  passed (server)
  received   {"limit":20}
  changed    limit filled: 20 (server, useDefaults)
  evidence   the handler's entry was watched
`);
});

test("a plan says which calls would run a real handler", () => {
  const planned = (sample, more) => trace(sample, { outcome: "skipped", ...more });
  const traces = [
    planned("a/mine", { made: '{"n":1}' }),
    planned("a/base", { mode: "dry-run" }),
    planned("b/base"),
  ];
  const text = [
    ...renderPlan(
      run({ tools: [tool("a", { mode: "live" }), tool("b", { mode: "skipped" })], traces }),
      defaults,
    ),
  ].join("");
  expect(text).toContain(
    'a  live (the real handler would run)\n  a/mine  {"n":1}\n\na  dry-run (the handler would not run)\n  a/base  {}\n',
  );
  expect(text).not.toContain("b/base");
  expect(text).toContain("2 calls to 1 tool would be sent.");
});

test.each([
  ["report", (given, options) => render(given, "terminal", options)],
  ["replay", renderReplay],
  ["plan", renderPlan],
])("a server's escapes stay text in a %s", (_, view) => {
  for (const options of [{}, { verbose: true }, { width: 2000 }]) {
    const text = [...view(runFilledWith(HOSTILE), { ...defaults, ...options })].join("");
    expect(text).toContain("x\\u001b[2J\\u009b\\u0007\\u202e");
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test("of a real server's dropped keys, the example is dry_run", async () => {
  const { stdout } = await argproof(["demo"]);
  expect(stdout).toMatch(
    /^warning key-dropped.*\n.*\n +sent .*"dry_run":true.*\n +received .*"dryRun":false/m,
  );
});

test("a replay puts a host's step before the wire, and says what was only inferred", () => {
  const steps = [{ layer: "host", stage: "corrected", value: '{"f":"no"}' }];
  const changes = [
    {
      path: "/f",
      kind: "converted",
      layer: "server",
      before: '"no"',
      after: "true",
      inferred: { sameAs: "t/f:true" },
    },
  ];
  const traces = [trace("t/s", { via: "host", sent: '{"f":"no"}', steps, changes })];
  const text = [...renderReplay(run({ traces }), defaults)].join("");
  expect(text).toContain('  made       {}\n  corrected  {"f":"no"} (host)\n  sent       {"f":"no"}\n');
  expect(text).toContain('f converted: "no" → true (server, inferred: it acts as t/f:true does)');
});

test("tools that are inconclusive for one kind of reason are told once, unless --verbose", () => {
  const tools = ["a", "b", "c"].map((name) =>
    tool(name, { inconclusive: true, notices: [{ code: "base", reason: `It said ${name}.\n` }] }),
  );
  expect(terminal(run({ tools }))).toContain(
    "Inconclusive  a: It said a.\n              Likewise: b, c.\n\nIncomplete  ",
  );
  expect(terminal(run({ tools }), { verbose: true })).toContain("Inconclusive  c: It said c.");
});

test("hosts with no server differ by what they put on the wire", () => {
  const traces = [
    trace("t/s", { via: "old", evidence: "wire", sent: '{"limit":20}' }),
    trace("t/s", { via: "new", evidence: "wire" }),
  ];
  expect(terminal(run({ kind: "compare", traces }))).toContain(
    "1 of 1 differ\n  Sample  old       new\n  t/s     limit=20  unchanged\n",
  );
});

test("a line break in a server's or tool's name starts no line", () => {
  const name = "shop\nPassed";
  const text = terminal(
    run({ source: { label: "node server.js", args: [], name }, tools: [{ ...tool("search"), name }] }),
  );
  expect(text).toContain("shop\\nPassed (node server.js)");
  expect(text).toContain("): shop\\nPassed");
});
