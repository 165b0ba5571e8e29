import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { serverLines } from "../../src/contract/draft-server.js";
import { readStored } from "../../src/inputs/stored-run.js";
import { readEnvFiles, secretsInEnvironment } from "../../src/privacy/environment.js";
import { maskRun } from "../../src/privacy/mask.js";
import { withMaskedPaths } from "../../src/privacy/masked-paths.js";
import { secretsOf } from "../../src/privacy/secrets.js";
import { root, scratch } from "../support/cli.js";

const trace = (members) => ({
  sample: "t:base",
  tool: "t",
  origin: "generated",
  outcome: "handled",
  made: "{}",
  sent: "{}",
  steps: [],
  changes: [],
  ...members,
});
const runOf = ({ tool, traces = [], findings = [] }) => ({
  source: {},
  layers: [],
  tools: [{ name: "t", inputSchema: {}, ...tool }],
  traces: traces.map(trace),
  findings,
});
const filled = (path, value) => ({
  received: JSON.stringify({ [path]: value }),
  changes: [{ path: `/${path}`, kind: "filled", layer: "server", after: JSON.stringify(value) }],
});

test("a secret is masked in members that the masker has never heard of, and the run is left as it was", () => {
  const secret = fc.stringMatching(/^[A-Z][a-z]{3}[ -~]{4,20}\d$/);
  const member = fc.stringMatching(/^[a-z]{1,8}$/);
  fc.assert(
    fc.property(secret, member, (secret, name) => {
      const added = { later: [{ [name]: `a ${secret} b`, [secret]: 1 }] };
      const effects = [{ kind: "http", target: "GET /", ...added }];
      const run = {
        ...runOf({ tool: added, traces: [{ ...added, effects }], findings: [{ samples: [], ...added }] }),
        ...added,
      };
      const before = structuredClone(run);
      expect(JSON.stringify(maskRun(run, [secret]))).not.toContain(JSON.stringify(secret).slice(1, -1));
      expect(run).toEqual(before);
    }),
    { seed: 4, numRuns: 100 },
  );
});

test("a credential seen in an action is masked where a finding, a field or a line of source quotes it", () => {
  const masked = maskRun(
    runOf({
      tool: { fields: [{ path: "/token", whenMissing: "hunter" }] },
      traces: [{ effects: [{ kind: "http", target: "GET /a?token=hunter" }] }],
      findings: [
        {
          samples: [],
          facts: { after: '"hunter"' },
          location: { text: 'token ?? "hunter", password: z.string()' },
        },
      ],
    }),
    [],
  );
  expect(masked.tools[0].fields).toEqual([{ path: "/token", whenMissing: "***" }]);
  expect(masked.findings[0]).toMatchObject({
    facts: { after: '"***"' },
    location: { text: 'token ?? "***", password: z.string()' },
  });
});

test.for([
  ["password", "changeme", "***"],
  ["account", "9f86d081884c7d659a2feaa0", "***"],
  ["key", "PROJ-1", "PROJ-1"],
  ["token", "USDC", "USDC"],
  ["region", "us-east-1", "us-east-1"],
])("a server that fills %s with %s shows %s", ([name, value, shown]) => {
  const [{ received, masked }] = maskRun(runOf({ traces: [filled(name, value)] }), []).traces;
  expect(JSON.parse(received)).toEqual({ [name]: shown });
  expect(masked).toEqual(shown === value ? undefined : [`/${name}`]);
});

test("a value that differs on each call stays, so that it is still known to be dynamic", () => {
  const ids = ["9f86d081884c7d659a2feaa0", "60303ae22b998861bce3b28f"];
  const { traces } = maskRun(runOf({ traces: ids.map((id) => filled("idempotencyKey", id)) }), []);
  expect(traces.map(({ received }) => JSON.parse(received).idempotencyKey)).toEqual(ids);
});

test("a long error that is cut keeps no half of an emoji", () => {
  const { traces } = maskRun(runOf({ traces: [{ detail: `${"a ".repeat(499)}a😀` }] }), []);
  expect(traces[0].detail.slice(-3)).toBe("a\ufffd…");
});

test("a sample's own stars are not recorded as a mask", () => {
  expect(maskRun(runOf({ traces: [{ made: '{"a":"***"}' }] }), ["other-1"]).traces[0].masked).toBeUndefined();
});

test.for([
  ["MADEUPappid123456", ["MADEUPappid123456"]],
  ["ann@example.invalid", ["ann@example.invalid"]],
  ["/9f86d081884c7d659a2f+aa0=", ["/9f86d081884c7d659a2f+aa0="]],
  ["https://example.invalid/v6/9f86d081884c7d65/latest", ["9f86d081884c7d65"]],
  ...[
    "production",
    "30000000",
    "gpt-4o-mini",
    "Asia/Seoul",
    "/srv/data 2024/x",
    "https://example.invalid/v2",
  ].map((value) => [value, []]),
])("the secrets in a variable set to %s are %j", ([value, secrets]) => {
  expect(secretsInEnvironment({ SHOP_SETTING: value })).toEqual(secrets);
});

test("env files are read as people save them, beside the program and where the command names one", () => {
  const cwd = scratch({
    ".env.local": '\ufeffA=1\r\n# note\r\nexport B="two words" # note\r\n',
    ".env.example": "C=placeholder",
    "app/server": "",
    "app/.env": "D=4",
    "keys/live": "E=5",
    ".env/bin/python": "",
  });
  const files = readEnvFiles([join(cwd, "app/server"), "--env-file", "keys/live"], cwd);
  expect(Object.assign({}, ...files)).toEqual({ A: "1", B: "two words", D: "4", E: "5" });
});

test("init writes a variable for each secret of a host's config", () => {
  const spec = {
    command: [
      "shop",
      "MADEUPtoken123456",
      "--user",
      "ann:pw",
      "https://example.invalid/MADEUPpath1234567/mcp",
    ],
    env: {
      HOOK: "https://hooks.example.invalid/services/T000/B000/MADEUPa1b2c3d4e5f6g7h8i9",
      WEATHER_APPID: "MADEUPappid123456",
      REGION: "us-east-1",
    },
  };
  const { lines, variables } = serverLines(spec, secretsOf(spec), process.cwd());
  expect(lines.join("\n")).not.toMatch(/MADEUP|:pw/);
  expect(lines).toContain(`  HOOK: "\${ARGPROOF_HOOK}"`);
  expect(lines).toContain("  REGION: us-east-1");
  expect(variables).toEqual(
    ["SECRET", "SECRET_2", "SECRET_3", "HOOK", "WEATHER_APPID"].map((name) => `ARGPROOF_${name}`),
  );
});

test("a word under a secret's name in an action leaves the schema and the samples alone", () => {
  const inputSchema = { description: "Uses basic auth", default: "basic" };
  const effects = [{ kind: "http", target: "GET /a?auth=basic" }];
  const { tools, traces } = maskRun(runOf({ tool: { inputSchema }, traces: [{ effects }] }), []);
  expect([tools[0].inputSchema, traces[0].effects[0].target]).toEqual([inputSchema, "GET /a?auth=***"]);
});

test("the handler's own default for a sensitive field is masked in each call that uses it", () => {
  const effects = [{ kind: "http", target: "GET /a?pin=open-sesame" }];
  const uses = [{ path: "/pin", place: "query pin", value: '"open-sesame"' }];
  const tool = { fields: [{ path: "/pin", whenMissing: '"open-sesame"' }] };
  const run = runOf({
    tool,
    traces: [
      { effects, uses },
      { sample: "t/other:null", effects },
    ],
  });
  const masked = maskRun(run, [], { t: { sensitive: ["/pin"] } });
  expect(JSON.stringify(masked)).not.toContain("sesame");
  expect(masked.traces[0].uses).toEqual([{ path: "/pin", place: "query pin", value: '"***"' }]);
});

test("a secret from any source is in no member of a run", () => {
  const key = fc.stringMatching(/^([a-f][0-9]){10,20}$/);
  const sources = [
    (secret) => ({ env: { SHOP_APPID: secret } }),
    (secret) => ({ env: { SHOP_DB: `postgres://app:${secret}@db.invalid` } }),
    (secret) => ({ command: ["shop", secret] }),
    (secret) => ({ command: ["shop", "--user", `ann:${secret}`] }),
    (secret) => ({ url: `https://example.invalid/${secret}/mcp` }),
    (secret) => ({ headers: { "x-shop": secret } }),
    // From a vault: argproof is told nothing.
    () => ({}),
  ];
  const places = [
    (secret) => ({ tool: { inputSchema: { properties: { a: { default: secret } } } } }),
    (secret) => ({ tool: { notices: [{ code: "a", facts: { detail: `died with ${secret}` } }] } }),
    (secret) => ({ traces: [filled("a", secret)] }),
    (secret) => ({ traces: [{ detail: `no access for ${secret}` }] }),
    (secret) => ({
      traces: [
        { effects: [{ kind: "http", target: `GET /${secret}`, body: btoa(secret), headers: { a: secret } }] },
      ],
    }),
    (secret) => ({
      traces: [{ effects: [{ kind: "process", target: `a ${secret}`, words: ["a", secret] }] }],
    }),
    (secret) => ({ traces: [{ uses: [{ path: "/a", value: JSON.stringify(secret) }] }] }),
    (secret) => ({ findings: [{ samples: [], location: { text: `get("${secret}")` } }] }),
  ];
  fc.assert(
    fc.property(key, fc.constantFrom(...sources), fc.constantFrom(...places), (secret, source, place) => {
      const shown = JSON.stringify(maskRun(runOf(place(secret)), secretsOf(source(secret))));
      expect(shown).toContain("***");
      expect(shown).not.toMatch(new RegExp(`${secret.slice(0, 12)}|${btoa(secret).slice(0, 12)}`));
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("stars count as a mask in a run of argproof 0.1, and in no later one", () => {
  const stored = readStored(join(root, "test/stored/v1/run.json"));
  const maskedIn = (run) => withMaskedPaths(run).traces.find(({ sample }) => sample === "search:base").masked;
  expect([maskedIn(stored), maskedIn({ ...stored, argproof: "0.2.0" })]).toEqual([["/query"], undefined]);
});
