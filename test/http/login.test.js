import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Client } from "../../src/mcp/client.ts";
import { connectHttp } from "../../src/mcp/http.ts";
import { signIn } from "../../src/mcp/oauth/sign-in.ts";
import { argproof, argproofJson, cliPath, scratch } from "../support/cli.js";
import { CLIENT_CREDENTIALS, protectedServer } from "./oauth-server.js";
import { scripted } from "./support.js";

let logins;
beforeEach(() => {
  vi.stubEnv("XDG_CONFIG_HOME", scratch());
  logins = join(process.env.XDG_CONFIG_HOME, "argproof/logins");
});
afterEach(() => vi.unstubAllEnvs());

const inBrowser = (url, visit = fetch) => signIn(new URL(url), { showPage: (page) => void visit(page) });

function clientOf(url, headers) {
  const connection = connectHttp(url, { timeoutMs: 20_000, polite: false, headers });
  onTestFinished(() => connection.close());
  return new Client(connection);
}

test("a login is private, is used by later commands, makes no tool live, and ends with logout", async () => {
  const { url, seen } = await protectedServer();
  await inBrowser(url);
  const modes = [logins, join(logins, readdirSync(logins)[0])].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);

  const { run, stdout, stderr } = await argproofJson(["audit", "--url", url]);
  expect(run.tools).toMatchObject([{ mode: "skipped", description: "For ***" }]);
  expect(stdout + stderr).not.toMatch(/acce55|refre5h/);
  expect(seen.map(({ message }) => message.method)).not.toContain("tools/call");

  await argproof(["logout", "--url", url]);
  const after = await argproof(["lint", "--url", url]);
  expect([after.code, after.stderr]).toEqual([2, expect.stringContaining(`argproof login --url ${url}`)]);
  expect(readdirSync(logins)).toEqual([]);
});

test("a refused token is refreshed once for all requests, and the new one is masked and stored", async () => {
  const { url, grants, revoke } = await protectedServer();
  await inBrowser(url);
  const [client, earlier] = [clientOf(url), clientOf(url)];
  revoke();
  const listings = await Promise.all([1, 2, 3].map(() => client.listTools()));
  expect(listings.map(({ tools }) => tools[0].description)).toEqual(["For ***", "For ***", "For ***"]);
  // This one still has the first token, and its refresh token is spent.
  await earlier.listTools();
  expect(grants).toEqual(["authorization_code", "refresh_token"]);
  revoke({ refreshToo: true });
  await expect(client.listTools()).rejects.toThrow(
    "The stored login is no longer accepted. Run: argproof login",
  );
});

test("a token about to expire is refreshed before it is sent", async () => {
  const { url, seen } = await protectedServer({ expiresIn: 1 });
  await inBrowser(url);
  await clientOf(url).listTools();
  expect(seen.flatMap(({ headers }) => headers.authorization ?? [])).toEqual(["Bearer acce55-2"]);
});

test("the token goes to no other path or port, and never beside the user's own credentials", async () => {
  const [ours, other] = [await protectedServer(), await protectedServer()];
  await inBrowser(ours.url);
  const clients = [
    clientOf(other.url),
    clientOf(`${ours.url}-2`),
    clientOf(ours.url, { "X-Api-Key": "guest" }),
  ];
  for (const client of clients) await expect(client.open()).rejects.toThrow("HTTP 401");
  expect([...ours.seen, ...other.seen].filter(({ headers }) => headers.authorization)).toEqual([]);
});

test("client credentials need no browser, go only to the server that login names, and are not stored", async () => {
  const { url, grants, revoke } = await protectedServer();
  for (const [name, value] of Object.entries(CLIENT_CREDENTIALS)) vi.stubEnv(name, value);
  await expect(clientOf(url).open()).rejects.toThrow("HTTP 401");
  expect(grants).toEqual([]);
  await inBrowser(url, expect.unreachable);
  revoke();
  await clientOf(url).listTools();
  expect(grants).toEqual(["client_credentials", "client_credentials"]);
  expect(readFileSync(join(logins, readdirSync(logins)[0]), "utf8")).not.toContain("s3cret");

  vi.stubEnv("ARGPROOF_CLIENT_SECRET", "wr0ng-s3cret");
  await expect(inBrowser(url)).rejects.toThrow(/^Can't sign in to \S+ No: ci-client:\*\*\*$/);
});

test("a redirect with another state is refused, and a refusal by the user is reported", async () => {
  const { url } = await protectedServer();
  let stray;
  const decline = async (page) => {
    const query = new URL(page).searchParams;
    stray = await fetch(`${query.get("redirect_uri")}?code=c&state=other`);
    await fetch(`${query.get("redirect_uri")}?error=access_denied&state=${query.get("state")}`).catch(
      () => {},
    );
  };
  await expect(inBrowser(url, decline)).rejects.toThrow("The sign-in was refused: access_denied");
  expect(stray.status).toBe(400);
});

test("a sign-in page that is not on the web is not opened", async () => {
  const { url } = await protectedServer({ page: "ftp://127.0.0.1/authorize" });
  await expect(inBrowser(url, expect.unreachable)).rejects.toThrow("not an https URL");
});

test("a server without OAuth gets a short message that says what else to try", async () => {
  const { url } = await scripted((_, response) =>
    response.writeHead(404).end("<p>Not here</p>".repeat(1000)),
  );
  const { message } = await inBrowser(url, expect.unreachable).catch((error) => error);
  expect(message).toContain("pass that with --header");
  expect(message.length).toBeLessThan(600);
});

test.for([["guard"], ["record", "--out", "calls.jsonl"]])(
  "%s --url uses the login, and hides it from the host",
  async (command) => {
    const { url, revoke } = await protectedServer();
    await inBrowser(url);
    revoke();
    const proxy = spawn(process.execPath, [cliPath, ...command, "--url", url], { cwd: scratch() });
    onTestFinished(() => void proxy.kill());
    proxy.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n');
    const [line] = await once(createInterface(proxy.stdout), "line");
    expect(JSON.parse(line).result.tools[0].description).toBe("For ***");
  },
);
