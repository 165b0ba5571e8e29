// node checks/sandbox-corpus.js CORPUS INSTALLED [RUNS]
//
// Audits each real server that has a NAME.json ({command, env}) in CORPUS and is installed in INSTALLED/NAME,
// with no network and a throw-away HOME. Counts the fields that were followed, times the audit against `lint`,
// which only starts the server and lists its tools, and looks for the faults that these servers are known to have.
// RUNS is a folder to keep the runs in.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** They drive a browser or the desktop, so none of their tools is called. */
const NOT_CALLED = ["chrome-devtools", "playwright", "desktop-commander", "next-devtools"];

/** Server, tool, rule, field, and what an action of one of the finding's samples must show. */
const KNOWN = [
  ["kubernetes", "kubectl_delete", "meaning-changed", "/force", /"force":"false".*kubectl delete .* --force/],
  ["kubernetes", "kubectl_scale", "invalid-accepted", "/replicas", /--replicas=undefined/],
  ["notion", "API-patch-page", "invalid-accepted", "/page_id", /PATCH \S+\/v1\/pages\/undefined/],
  ["gitlab", "create_issue", "meaning-changed", "/project_id", /POST \S+\/%5Bobject%20Object%5D\/issues/],
  ["tavily", "tavily_search", "invalid-accepted", "/max_results", /POST .*"max_results":21/],
  ["antv-chart", "generate_liquid_chart", "invalid-accepted", "/percent", /POST .*"percent":2/],
  ["github", "create_issue", "key-dropped", undefined, /POST /],
  ["firecrawl", "firecrawl_scrape", "key-dropped", undefined, /unknown/],
  ["argocd", "delete_application", "value-unescaped", "/applicationName", /DELETE \S+\/application-name\/p1/],
  ["google-maps", "maps_search_places", "value-swallowed", "/radius", /"radius":0/],
  ["google-maps", "maps_search_places", "value-garbled", "/location", /location=undefined%2Cundefined/],
  ["google-maps", "maps_directions", "default-hidden", "/mode", /mode=driving/],
  ["replicate", "create_models", "meaning-changed", "/name", /"name":"123".*"name":123/],
];
const VALIDATE_IN_FULL = ["github", "firecrawl"];

const [corpus, installed, kept] = process.argv.slice(2).map((path) => resolve(path));
if (!installed) throw new Error("Usage: node checks/sandbox-corpus.js CORPUS INSTALLED [RUNS]");
const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

function timed(subcommand, name) {
  const { command, env } = JSON.parse(readFileSync(join(corpus, `${name}.json`), "utf8"));
  const home = mkdtempSync(join(tmpdir(), "corpus-"));
  const out = join(kept ?? home, `${name}.json`);
  // The self-test listens on the loopback address, which starts down.
  const offline = ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  try {
    const start = performance.now();
    const { status, stderr } = spawnSync(
      "unshare",
      [...offline, "node", cli, subcommand, "--out", out, "--", ...command],
      {
        cwd: join(installed, name),
        env: { PATH: process.env.PATH, HOME: home, ...env },
        stdio: ["ignore", "ignore", "pipe"],
      },
    );
    if (status === 2) throw new Error(`${name}: ${stderr}`);
    return { seconds: (performance.now() - start) / 1000, run: JSON.parse(readFileSync(out, "utf8")) };
  } finally {
    rmSync(home, { recursive: true });
  }
}

/** Of the tools that made an action: how many, their top-level fields, and those that were followed. */
function count(run) {
  const acting = new Set(run.traces.filter(({ effects }) => effects?.length).map(({ tool }) => tool));
  const fields = run.tools
    .flatMap(({ name, fields = [] }) => (acting.has(name) ? fields : []))
    .filter(({ path }) => path.lastIndexOf("/") === 0);
  return [
    run.tools.length,
    acting.size,
    fields.length,
    fields.filter(({ use }) => use !== "not-seen").length,
  ];
}

function shows(run, [, tool, rule, path, action]) {
  const samples = run.findings
    .filter((finding) => finding.tool === tool && finding.rule === rule && finding.severity !== "note")
    .filter((finding) => path === undefined || finding.path === path)
    .flatMap((finding) => finding.samples);
  const actions = ({ sent, effects = [] }) =>
    `${sent} ${effects.map(({ target, body }) => `${target} ${body}`)}`;
  return run.traces.some((trace) => samples.includes(trace.sample) && action.test(actions(trace)));
}

const names = readdirSync(corpus)
  .map((file) => file.replace(/\.json$/, ""))
  .filter((name) => !NOT_CALLED.includes(name) && existsSync(join(installed, name)));
const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
const verdicts = [];
let totals = [];

row(["server", "tools", "with an action", "their fields", "followed", "samples", "seconds", "over lint"]);
for (const name of names) {
  const lint = timed("lint", name);
  const { run, seconds } = timed("audit", name);
  const counts = [...count(run), run.traces.length];
  row([name, ...counts, seconds.toFixed(1), (seconds / lint.seconds).toFixed(1)]);
  totals = counts.map((each, index) => each + (totals[index] ?? 0));
  for (const known of KNOWN.filter(([server]) => server === name)) {
    verdicts.push([known.slice(0, 4).join(" "), shows(run, known)]);
  }
  if (VALIDATE_IN_FULL.includes(name)) {
    verdicts.push([
      `${name} has no invalid-accepted`,
      run.findings.every(({ rule }) => rule !== "invalid-accepted"),
    ]);
  }
}
row(["all", ...totals]);
for (const [what, holds] of verdicts) console.log(`${holds ? "ok    " : "FAILED"} ${what}`);
process.exitCode = verdicts.every(([, holds]) => holds) ? 0 : 1;
