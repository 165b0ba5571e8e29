import fc from "fast-check";
import { expect, test } from "vitest";
import { maskCredentials } from "../../src/privacy/mask.js";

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
