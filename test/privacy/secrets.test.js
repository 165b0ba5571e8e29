import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shellLine } from "../../src/common/shell.js";
import { isSecretName } from "../../src/privacy/credentials.js";
import { maskRun } from "../../src/privacy/mask.js";
import { Masker } from "../../src/privacy/masker.js";
import { maskedCommand, secretsOf } from "../../src/privacy/secrets.js";

test.each([
  "GITHUB_TOKEN",
  "TAVILY_API_KEY",
  "apiKey",
  "--client-secret",
  "PGPASSWORD",
  "MYSQL_PWD",
  "GH_PAT",
  "DBPASS",
  "key",
])("%s names a secret", (name) => {
  expect(isSecretName(name)).toBe(true);
});

test.each([
  "PATH",
  "PWD",
  "OLDPWD",
  "SSH_AUTH_SOCK",
  "TOKEN_FILE",
  "MAX_TOKENS",
  "GIT_AUTHOR_NAME",
  "--keyboard",
  "--no-auth",
])("%s does not", (name) => {
  expect(isSecretName(name)).toBe(false);
});

test.each([
  [
    ["s", "--token", "abc", "--port", "80"],
    ["s", "--token", "***", "--port", "80"],
  ],
  [
    ["s", "--api-key=abc"],
    ["s", "--api-key=***"],
  ],
  [
    ["env", "API_KEY=a b", "s"],
    ["env", "API_KEY=***", "s"],
  ],
  [
    ["s", "--header", "X-Team: abc"],
    ["s", "--header", "X-Team: ***"],
  ],
  [
    ["s", "postgres://app:p@ss@db.invalid/x?sslmode=off&token=abc"],
    ["s", "postgres://app:***@db.invalid/x?sslmode=off&token=***"],
  ],
  [
    ["sh", "-c", "TOKEN='a b' node s.js --secret abc"],
    ["sh", "-c", "TOKEN=***"],
  ],
  [
    ["sh", "-c", "node s.js --secret abc --port 80"],
    ["sh", "-c", "node s.js --secret *** --port 80"],
  ],
])("%j is shown as %j", (command, shown) => {
  expect(maskedCommand(command)).toEqual(shown);
});

test.each([
  [{ env: { AUTH_HEADER: "Bearer s3cr3t-x" } }, "s3cr3t-x"],
  [{ env: { MCP_HEADERS: '{"X-Api-Key": "s3cr3t-x"}' } }, "s3cr3t-x"],
  [{ env: { DB: "Server=db.invalid;User Id=app;Password=s3cr3t-x;" } }, "s3cr3t-x"],
  [{ env: { DB: "postgres://app:s3cr3t%40x@db.invalid" } }, "s3cr3t@x"],
  [{ env: { REPO: "https://ghp_0123456789abcdefghij@git.invalid" } }, "ghp_0123456789abcdefghij"],
  [{ env: { PRIVATE_KEY: "BEGIN\nMIIEvQIBADANBgkqhkiG9w0B\nEND" } }, "MIIEvQIBADANBgkqhkiG9w0B"],
  [{ command: ["s", "--config", '{"apiKey":"s3cr3t-x"}'] }, "s3cr3t-x"],
  [{ command: ["sh", "-c", "TOKEN=s3cr3t-x node s.js"] }, "s3cr3t-x"],
])("a server given %j can't show %s", (spec, secret) => {
  expect(new Masker(secretsOf(spec)).text(`bad: ${secret}!`)).toBe("bad: ***!");
});

test.each(["u", "us", "use"])("a secret is found in the base64 of %s:SECRET", (user) => {
  expect(new Masker(["0123456789abcdef"]).text(btoa(`${user}:0123456789abcdef`))).toMatch(
    /^\w{0,8}\*\*\*[\w=]{0,4}$/,
  );
});

test("a password that is a plain word is masked as a value, and not in names", () => {
  const masker = new Masker(["test", "string", "postgres"]);
  expect(masker.text("node test/latest.js test_search postgres://app:postgres@db, with test.")).toBe(
    "node test/latest.js test_search postgres://app:***@db, with ***.",
  );
  expect(masker.json('{"test":"test","tests":"a\\ntest"}')).toBe('{"test":"***","tests":"a\\n***"}');
  expect(masker.deep({ type: "string", required: ["test"], default: "test" })).toEqual({
    type: "string",
    required: ["test"],
    default: "***",
  });
});

test("a sensitive field's advertised values are masked, in its parent's default too", () => {
  const schemaWith = (pin) => ({
    properties: {
      cards: {
        items: { properties: { pin: { anyOf: [{ default: pin, examples: [pin] }] }, n: { default: 1 } } },
        default: [{ pin, n: 2 }],
      },
    },
  });
  const run = {
    source: {},
    layers: [],
    traces: [],
    findings: [],
    tools: [{ name: "pay", inputSchema: schemaWith("4711") }],
  };
  const masked = maskRun(run, [], { pay: { sensitive: ["/cards/*/pin"] } });
  expect(masked.tools[0].inputSchema).toEqual(schemaWith("***"));
  expect(run.tools[0].inputSchema).toEqual(schemaWith("4711"));
});

test("masked JSON is still JSON, and holds the secret nowhere", () => {
  const secret = fc.string({ unit: "grapheme", minLength: 2 }).map((text) => `sk${text}9z`);
  fc.assert(
    fc.property(secret, fc.string(), (secret, around) => {
      const masked = new Masker([secret]).json(
        `{"n":10.0,"s":${JSON.stringify([around + secret, encodeURIComponent(secret)])}}`,
      );
      expect(masked).toMatch(/^\{"n":10\.0,/);
      expect(JSON.parse(masked).s).toEqual([`${around}***`, "***"]);
    }),
    { seed: 2, numRuns: 300 },
  );
});

test("a shell reads a line back as the same words", () => {
  const word = fc.string({ unit: fc.constantFrom(..."a =~*!#$`'\"\\;&|<>(){}\n\t\u001b\u202e한-") });
  const words = fc.sample(word, { seed: 3, numRuns: 300 });
  const echoed = execFileSync("bash", ["--norc", "-c", `printf '%s\\0' ${shellLine(words)}`], {
    encoding: "utf8",
  });
  expect(echoed.split("\0").slice(0, -1)).toEqual(words);
});
