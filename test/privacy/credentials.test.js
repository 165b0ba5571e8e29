import fc from "fast-check";
import { expect, test } from "vitest";
import { replaceInCommand, replaceInMessage } from "../../src/privacy/credentials.js";
import { callMasker } from "../../src/privacy/mask-calls.js";
import { maskMessage } from "../../src/privacy/masker.js";
import { sampleValueTest } from "../../src/privacy/sample-values.js";

const shown = (effect, sent) => callMasker(sampleValueTest([sent]))({ effects: [effect], sent }).effects[0];
const maskCredentials = (target, sent) => shown({ kind: "http", target }, sent).target;

const PLACES = [
  "GET https://example.invalid/a?q=1&access_token=SECRET&page=2",
  "GET https://SECRET@example.invalid/",
  "tool --password SECRET --force",
  "tool --api-key=SECRET run",
  "curl -H 'Authorization: Bearer SECRET' example.invalid",
  "curl -H 'X-Api-Key: SECRET' example.invalid",
  "curl -u admin:SECRET example.invalid",
  "psql postgres://SECRET@example.invalid/db",
  "mysql -u root -pSECRET shop",
  "sshpass -p SECRET ssh example.invalid",
  "redis-cli -h example.invalid -a SECRET get a",
  "<login><password>SECRET</password></login>",
  "API_TOKEN=SECRET deploy",
  '{"query":"a","apiKey":"SECRET"}',
  '{"config":"{\\"password\\":\\"SECRET\\"}"}',
  "grant_type=password&client_secret=SECRET",
  "user:\n  token: SECRET\nname: a",
  'Content-Disposition: form-data; name="token"\r\n\r\nSECRET\r\n',
];

test.for(PLACES)("masks %j", (place) => {
  fc.assert(
    fc.property(fc.stringMatching(/^[A-Za-z0-9]{12}[\w.+-]{0,30}$/), (secret) => {
      const masked = maskCredentials(place.replace("SECRET", secret), "{}");
      expect(masked).toBe(place.replace("SECRET", "***"));
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.for([
  ["psql postgres://admin:p@ss@example.invalid/db", "psql postgres://admin:***@example.invalid/db"],
  ["curl -H 'Cookie: a=first; b=second' x", "curl -H 'Cookie: ***' x"],
  ["POST https://example.invalid/bot1234:made-up/send", "POST https://example.invalid/bot***/send"],
  [`POST /services/T01/B01/${"x".repeat(24)}`, "POST /services/T01/B01/***"],
  [`POST /api/webhooks/1234/${"x".repeat(24)}`, "POST /api/webhooks/1234/***"],
])("masks the whole of the credential in %j", ([action, masked]) => {
  expect(maskCredentials(action, "{}")).toBe(masked);
});

test.for([
  ["GET https://example.invalid/?page_token=page-token-1", '{"pageToken":"page-token-1"}'],
  ['{"key":10}', '{"key":10}'],
  ["tool --token=undefined", "{}"],
  ["mkdir -p reports", "{}"],
  ["kubectl delete secret name-1 --force", "{}"],
])("keeps %j", ([action, sent]) => {
  expect(maskCredentials(action, sent)).toBe(action);
});

test.for([
  [
    "GET https://example.invalid/v6/9f86d081884c7d659a2feaa0/latest",
    "GET https://example.invalid/v6/***/latest",
  ],
  ["GET /w?appid=AIzaSyD4x_kQ9wLm2Zr7-Tb3VnE8cHu5Jp0", "GET /w?appid=***"],
  ["GET /listAllUserAccountsByNameAndRegion/claude-3-5-sonnet-20241022"],
  ["GET /jobs/123e4567-e89b-42d3-a456-426614174000"],
  ["GET /?q=%ED%95%9C%EA%B8%80%ED%95%9C%EA%B8%80&key=%5Bobject%20Object%5D"],
])("a key with no name is told from a long name or an id: %s", ([action, masked = action]) => {
  expect(maskCredentials(action, "{}")).toBe(masked);
});

test.for([
  ['[{"id":"c1","name":"Ann 100"},{"id":"id-1","size":10}]', "…id-1…10…"],
  ['say \\"hi\\"', 'say \\"hi\\"'],
  ["total: undefined", "…undefined"],
  ["Ann, id-12", "…"],
])("of the file %j only the sample's values show", ([body, kept]) => {
  const sent = JSON.stringify({ id: "id-1", size: 10, note: 'say "hi"' });
  expect(shown({ kind: "file", target: "write a", body }, sent).body).toBe(kept);
});

test("a header shows only a sample's value, and a command's words no credential", () => {
  const headers = { "x-tenant": "acme", "x-name": "name-1", cookie: "s=abc; who=name-1" };
  const words = ["tool", "--token", "ab", "--key", "name-1"];
  expect(shown({ kind: "http", target: "", headers, words }, '{"name":"name-1"}')).toMatchObject({
    headers: { "x-tenant": "***", "x-name": "name-1", cookie: "…name-1" },
    words: ["tool", "--token", "***", "--key", "name-1"],
  });
});

test.for([
  ["connecting to postgres://app:hunter@db.invalid", "connecting to postgres://app:***@db.invalid"],
  ["bad settings: password=hunter", "bad settings: password=***"],
  ["Invalid token: Xy7-pq93k", "Invalid token: ***"],
  ["password: Required. The token returned is empty."],
  ["secrets.yaml:3:5: no sample login/password:object-for-string"],
])("a message loses its credentials and keeps its prose: %s", ([message, masked = message]) => {
  expect(maskMessage(message, [])).toBe(masked);
});

test.for([
  ["s MADEUPtoken123456 --user ann:hunter", "s *** --user ann:***"],
  ["s https://example.invalid/MADEUPtoken123456/mcp?v=2", "s https://example.invalid/***/mcp?v=2"],
  ["docker run -u 1000:1000 mcp/auth0server@sha256:9f86d081884c7d659a2feaa0c55ad015"],
  ["/nix/store/9f86d081884c7d659a2feaa0-node/bin/node server2024final.js"],
])("the command %s", ([command, masked = command]) => {
  expect(replaceInCommand(command.split(" "), () => "***").join(" ")).toBe(masked);
});

test.for([
  ['Unrecognized key: "NAME"'],
  ['{"message":"Unrecognized key: \\"dryRun\\""}'],
  ['Unrecognized key: "hunter2-2024"', 'Unrecognized key: "***"'],
  ['Wrong key: "NAME"', 'Wrong key: "***"'],
])("a validator's word for a member is no credential: %j", ([message, masked = message]) => {
  expect(replaceInMessage(message, () => "***")).toBe(masked);
});
