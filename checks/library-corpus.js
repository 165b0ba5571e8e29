// `node checks/library-corpus.js FOLDER`, where FOLDER holds saved tool lists of real servers.
// Declares each schema with the library, under a strict and a tolerant policy, and audits the result:
// what the library lists must be what it enforces.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { defineTool, register } from "argproof";
import { audit } from "argproof/audit";

const POLICIES = {
  strict: {},
  tolerant: { onNull: "missing", onEmptyString: "missing", onQuoted: "convert", onUnknownKey: "drop" },
};
/** These judge a schema's own text, which the library passes on. */
const OF_THE_SCHEMA = ["array-without-items", "default-contradicts-prose"];

const [folder, policyName] = process.argv.slice(2);

function declareAll(policy, onRefused = () => {}) {
  return readdirSync(folder).flatMap((file) =>
    JSON.parse(readFileSync(join(folder, file), "utf8")).tools.flatMap(({ name, inputSchema: input }) => {
      try {
        return defineTool({
          name: `${file.replace(".json", "")}.${name}`,
          input,
          policy,
          handler: () => ({ content: [] }),
        });
      } catch (error) {
        onRefused(error.message);
        return [];
      }
    }),
  );
}

if (policyName) {
  const server = new Server({ name: "corpus", version: "1.0.0" });
  register(server, declareAll(POLICIES[policyName]));
  await server.connect(new StdioServerTransport());
} else {
  console.log(`${declareAll({}, console.log).length} schemas declared`);
  for (const name of Object.keys(POLICIES)) {
    const run = await audit({
      command: [process.execPath, fileURLToPath(import.meta.url), resolve(folder), name],
    });
    const findings = run.findings.filter(
      ({ rule, severity }) => severity !== "note" && !OF_THE_SCHEMA.includes(rule),
    );
    console.log(`${name}: ${run.traces.length} samples, ${findings.length} errors and warnings`);
    for (const { rule, samples, message } of findings) console.log(`  ${rule} ${samples[0]}: ${message}`);
    if (findings.length > 0) process.exitCode = 1;
  }
}
