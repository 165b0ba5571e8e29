// node checks/mcp-messages.js FOLDER
// Audits real SDK servers over stdio and HTTP in both eras, and validates every message that argproof
// sent against the protocol's own schemas. FOLDER holds them, as 2025-11-25.json and 2026-07-28.json.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Ajv from "ajv/dist/2020.js";
import { freePort } from "../test/http/port.js";

const [HANDSHAKE, STATELESS] = ["2025-11-25", "2026-07-28"];
const RUNS = [
  { setup: "sdk1", options: [] },
  // Its handler asks the client things, so that our answers are checked too.
  { setup: "sdk1", options: ["--live-generated", "limit"], env: { ASK: "ping,roots/list" } },
  { setup: "sdk2", options: [] },
  { setup: "sdk2", options: ["--protocol", STATELESS] },
  { setup: "sdk2-stateless-only", options: [] },
];

const folder = process.argv[2];
if (!folder) throw new Error("Usage: node checks/mcp-messages.js FOLDER");
const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const ajv = new Ajv({ strict: false, validateFormats: false });
for (const era of [HANDSHAKE, STATELESS])
  ajv.addSchema(JSON.parse(readFileSync(join(folder, `${era}.json`))), era);

function definitionsFor({ id, method, error }) {
  if (method === undefined) return [error ? "JSONRPCErrorResponse" : "JSONRPCResultResponse"];
  return id === undefined
    ? ["JSONRPCNotification", "ClientNotification"]
    : ["JSONRPCRequest", "ClientRequest"];
}

async function sentBy({ setup, options, env }, transport, wire) {
  const server = [process.execPath, inProject("test/servers/http/server.js"), setup];
  const port = await freePort();
  const source =
    transport === "http"
      ? ["--url", `http://127.0.0.1:${port}/mcp`, "--", ...server, String(port)]
      : ["--", "sh", "-c", 'tee -a "$WIRE" | "$@"', "sh", ...server];
  writeFileSync(wire, "");
  const args = [inProject("dist/cli.js"), "audit", "--fail-on", "never", ...options, ...source];
  const { status, stderr } = spawnSync(process.execPath, args, {
    env: { ...process.env, ...env, WIRE: wire },
  });
  if (status !== 0)
    throw new Error(`The audit of ${setup} over ${transport} gave exit ${status}.\n${stderr}`);
  return readFileSync(wire, "utf8").trim().split("\n");
}

const scratch = mkdtempSync(join(tmpdir(), "argproof-check-"));
const counts = {};
try {
  for (const transport of ["stdio", "http"]) {
    for (const run of RUNS) {
      for (const line of await sentBy(run, transport, join(scratch, "wire"))) {
        const message = JSON.parse(line);
        const era = message.params?._meta?.["io.modelcontextprotocol/protocolVersion"] ?? HANDSHAKE;
        const isValid = definitionsFor(message).every((name) =>
          ajv.validate(`${era}#/$defs/${name}`, message),
        );
        const kind = `${transport} ${era} ${message.method ?? "(answer)"}`;
        counts[kind] ??= { sent: 0, valid: 0 };
        counts[kind].sent++;
        if (isValid) counts[kind].valid++;
        else console.error(`${line}\n  ${ajv.errorsText()}`);
      }
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}
console.table(counts);
process.exitCode = Object.values(counts).every(({ sent, valid }) => sent === valid) ? 0 : 1;
