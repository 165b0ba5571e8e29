import fc from "fast-check";
import { expect, test } from "vitest";
import { maskCredentials } from "../../src/sandbox/evidence/credentials.js";

const PLACES = [
  "GET https://example.invalid/a?q=1&access_token=SECRET&page=2",
  "GET https://SECRET@example.invalid/",
  "tool --password SECRET --force",
  "tool --api-key=SECRET run",
  "curl -H 'Authorization: Bearer SECRET' example.invalid",
  "curl -H 'X-Api-Key: SECRET' example.invalid",
  "curl -u admin:SECRET example.invalid",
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
      expect(masked.replace("*** ***", "Bearer ***")).toBe(place.replace("SECRET", "***"));
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.for([
  ["GET https://example.invalid/?page_token=page-token-1", '{"pageToken":"page-token-1"}'],
  ['{"key":10}', '{"key":10}'],
  ["tool --token=undefined", "{}"],
  ["kubectl delete secret name-1 --force", "{}"],
])("keeps %j", ([action, sent]) => {
  expect(maskCredentials(action, sent)).toBe(action);
});
