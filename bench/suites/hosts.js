// 50 samples through each host: the whole `compare` command, against a script written for that host alone.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cli, command, interleave, root } from "../measure.js";

const HOSTS = ["sdk1", "sdk2", "vercel", "openai-agents", "langchain", "mastra", "anthropic", "genai"];
const SAMPLES = 50;
const ROUNDS = 7;

const cache = join(root, ".cache/hosts");
const inputSchema = {
  type: "object",
  properties: { limit: { type: "integer", minimum: 1, maximum: SAMPLES, default: 20 } },
  additionalProperties: false,
};
const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "true",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
};

export default async function* hosts() {
  const cwd = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  const samples = Array.from({ length: SAMPLES }, (_, n) =>
    JSON.stringify({ tool: "search", arguments: { limit: n + 1 } }),
  );
  writeFileSync(join(cwd, "tools.json"), JSON.stringify([{ name: "search", inputSchema }]));
  writeFileSync(join(cwd, "samples.jsonl"), samples.join("\n"));
  try {
    for (const host of HOSTS) yield await measure(host, cwd);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

async function measure(host, cwd) {
  // The same for both: a variable such as NODE_EXTRA_CA_CERTS slows each start of Node.
  const env = { PATH: process.env.PATH, HOME: cwd, ARGPROOF_CACHE: cache, ...NO_TELEMETRY };
  const source = ["--tools", "tools.json", "--samples", "samples.jsonl"];
  const compare = [...cli, "compare", ...source, "--through", host];
  // npm needs the user's own settings.
  const installing = { cwd, env: { ...process.env, ARGPROOF_CACHE: cache }, exits: [0] };
  await command([...compare, "--install", "--out", "run.json"], installing)();
  const { layers, traces } = JSON.parse(readFileSync(join(cwd, "run.json"), "utf8"));
  const packages = join(cache, `${host}@${Object.values(layers[0].versions)[0]}`);

  const script = [
    process.execPath,
    "--experimental-import-meta-resolve",
    join(root, "bench/hosts/by-hand.js"),
    host,
    packages,
  ];
  const [argproof, byHand] = [compare, script].map((words) => command(words, { cwd, env, exits: [0] }));
  writeFileSync(join(cwd, "wire.jsonl"), "");
  await byHand();
  const calls = [
    traces.filter(({ sent }) => sent),
    readFileSync(join(cwd, "wire.jsonl"), "utf8").trim().split("\n"),
  ];
  if (calls.some(({ length }) => length !== SAMPLES))
    throw new Error(`Not every sample got through ${host}.`);

  const times = await interleave({ argproof, byHand }, ROUNDS);
  return {
    what: `${SAMPLES} samples through ${host}: argproof / a hand-written script`,
    ratio: times.argproof / times.byHand,
    atMost: 1.5,
    detail: `${times.argproof.toFixed(0)} ms, ${times.byHand.toFixed(0)} ms`,
  };
}
