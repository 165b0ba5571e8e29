// Ten servers of one config in one command, against ten commands one after another.
// Set FLEET_CONFIG to measure a config of your own.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cli, command, interleave, root } from "../measure.js";

const ROUNDS = 3;
const entry = (file, ...args) => ({
  command: process.execPath,
  args: [join(root, "test/servers", file), ...args],
});
const working = [entry("http/server.js", "sdk1"), entry("http/server.js", "sdk2"), entry("node/strict.js")];
const servers = [...working, ...working, ...working, entry("node/raw.js", "dies")];

export default async function* fleet() {
  const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  try {
    const own = join(folder, "mcp.json");
    writeFileSync(own, JSON.stringify({ mcpServers: { ...servers } }));
    const config = process.env.FLEET_CONFIG ?? own;
    const names = Object.keys(JSON.parse(readFileSync(config, "utf8")).mcpServers);
    const audit = (...args) =>
      command([...cli, "audit", "--config", config, ...args], { exits: [0, 1, 2, 3] });
    const oneByOne = async () => {
      for (const name of names) await audit("--server", name)();
    };
    const { together, apart } = await interleave({ together: audit(), apart: oneByOne }, ROUNDS);
    yield {
      what: `${names.length} servers in one command, over ${names.length} audits`,
      ratio: together / apart,
      atMost: 0.7,
      detail: `${together.toFixed(0)} ms, ${apart.toFixed(0)} ms`,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
