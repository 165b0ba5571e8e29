// The client for the OAuth scenarios of @modelcontextprotocol/conformance, which all run on loopback:
//   conformance client --command "node checks/oauth-conformance.js" --scenario auth/metadata-default
// It types what a user would type, and stands in for the browser.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const url = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? "";
const { client_id: id, client_secret: secret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const settings = mkdtempSync(join(tmpdir(), "argproof-conformance-"));
process.on("exit", () => rmSync(settings, { recursive: true }));
const env = {
  ...process.env,
  XDG_CONFIG_HOME: settings,
  ARGPROOF_CLIENT_ID: id,
  ARGPROOF_CLIENT_SECRET: secret,
};

async function argproof(command, ...args) {
  const child = spawn(process.execPath, [cli, command, "--url", url, ...args], { env });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
      const page = /^Sign in on this page:\n(\S+)/.exec(text)?.[1];
      if (page) void fetch(page);
    });
  }
  const [code] = await once(child, "close");
  console.error(output);
  return { code, output };
}

// A client's metadata document is named by its URL, which serves as its id.
const clientId = scenario.endsWith("cimd") ? "https://conformance-test.local/client-metadata.json" : id;
const asClient = clientId && !scenario.includes("client-credentials") ? ["--client-id", clientId] : [];
const login = (...args) => argproof("login", "--no-browser", ...asClient, ...args);
const audit = () => argproof("audit", "--live-generated", "*", "--format", "json", "--fail-on", "never");

if ((await login()).code !== 0) process.exit(1);
let { code, output } = await audit();
// Where a call needs more scope, the report gives the login command for it.
const scope = /--scope (?:'([^']+)'|([\w:.-]+))/.exec(output);
if (scope) {
  await login("--scope", scope[1] ?? scope[2]);
  ({ code } = await audit());
}
process.exit(code === 2 ? 1 : 0);
