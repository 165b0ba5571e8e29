import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Client } from "../../src/mcp/client.ts";
import { connectHttp } from "../../src/mcp/http.ts";
import { argproof, scratch } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { CLIENT_CREDENTIALS, protectedServer } from "./oauth-server.js";

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, "");
});
afterEach(() => vi.unstubAllEnvs());

/** A private authority, and its certificate for 127.0.0.1. */
function certificates() {
  const cwd = scratch();
  const make = (name, options) => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
    execFileSync("openssl", [...request.split(" "), ...options], { cwd, stdio: "ignore" });
  };
  make("authority", []);
  make("server", [
    "-CA",
    "authority.pem",
    "-CAkey",
    "authority.key",
    "-addext",
    "subjectAltName=IP:127.0.0.1",
  ]);
  const [key, cert] = ["server.key", "server.pem"].map((file) => readFileSync(join(cwd, file)));
  return { tls: { key, cert }, authority: join(cwd, "authority.pem") };
}

/** A proxy that tunnels to loopback ports, unless `answer` takes the client's socket. */
async function startProxy(answer) {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url, headers }, client) => {
    tunnels.push([url, headers["proxy-authorization"]]);
    client.on("error", () => {});
    if (answer) return answer(client);
    const upstream = connect(url.split(":")[1], "127.0.0.1").on("error", () => {});
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  return { url: `http://me:pr0xy-pass@127.0.0.1:${proxy.address().port}`, tunnels };
}

function open(url, timeoutMs = 20_000) {
  const connection = connectHttp(url, { timeoutMs, polite: false });
  return new Client(connection).open().finally(() => connection.close());
}

test("login and lint reach a server with a private authority, through HTTPS_PROXY or past it", async (context) => {
  need(context, onPath("openssl"), "openssl is not installed");
  const { tls, authority } = certificates();
  const [{ url }, proxy] = [await protectedServer({ tls }), await startProxy()];
  const env = { XDG_CONFIG_HOME: scratch(), HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: authority };
  const tunnel = [new URL(url).host, `Basic ${btoa("me:pr0xy-pass")}`];
  const tunnelsOf = async (command, more) => {
    const { code, stderr } = await argproof([command, "--url", url], { env: { ...env, ...more } });
    expect(code, stderr).toBe(0);
    return proxy.tunnels.splice(0);
  };
  expect(await tunnelsOf("login", CLIENT_CREDENTIALS)).toContainEqual(tunnel);
  expect(await tunnelsOf("lint")).toContainEqual(tunnel);
  expect(await tunnelsOf("lint", { NO_PROXY: "127.0.0.1" })).toEqual([]);
  await expect(open(url)).rejects.toThrow(/certificate.*NODE_EXTRA_CA_CERTS/);
});

test.for([
  [
    "refuses",
    (client) => client.end("HTTP/1.1 403 Forbidden\r\n\r\n"),
    20_000,
    "the proxy refused with HTTP 403",
  ],
  ["stalls", () => {}, 50, "did not answer initialize in time"],
])("a proxy that %s is not taken for the server", async ([, answer, timeoutMs, message]) => {
  const [{ url }, proxy] = [await protectedServer(), await startProxy(answer)];
  vi.stubEnv("HTTPS_PROXY", proxy.url);
  await expect(open(url.replace("http", "https"), timeoutMs)).rejects.toThrow(message);
});

test("plain HTTP to this machine takes no proxy, and a SOCKS proxy is refused by name", async () => {
  const [{ url }, proxy] = [await protectedServer(), await startProxy()];
  vi.stubEnv("ALL_PROXY", proxy.url.replace("http", "socks5"));
  await expect(open(url)).rejects.toThrow("HTTP 401");
  await expect(open(url.replace("http", "https"))).rejects.toThrow("add 127.0.0.1 to NO_PROXY");
});
