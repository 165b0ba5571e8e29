// Libraries are bundled because loading them file by file costs more than a whole small audit.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "rolldown";
import { licenceNotices } from "./licences.js";
import { compileMetaSchemas } from "./meta-schemas.js";

/** TypeBox's messages come in 40 languages, which outweigh the validator. Only the English ones are used. */
const englishOnly = {
  name: "english-only",
  load: { filter: { id: /typebox.*[\\/]_locale\.mjs$/ }, handler: () => 'export * from "./en_US.mjs";' },
};

/** Each file costs a millisecond to load, so the usual way through an audit is three: flags, start, the rest. */
const STAGES = [
  { name: "common", tags: ["$initial"], minShareCount: 2, priority: 3 },
  { name: "start", test: /src[\\/]audit[\\/]audit\.ts$/, priority: 2 },
  { name: "core", test: /src[\\/](audit[\\/]examine|cli[\\/]output|inputs[\\/]tool-list)\.ts$/, priority: 1 },
];

/** Names stay, so that a stack trace can be read. */
const WITHOUT_SPACES = { mangle: false, compress: false };

function bundle(input, { platform = "node", ...output } = {}) {
  return build({
    input,
    platform,
    plugins: [englishOnly],
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "es2022" },
    preserveEntrySignatures: "allow-extension",
    output: { dir: "dist", comments: false, minify: false, codeSplitting: false, ...output },
  });
}

/** A file named `*.entry.ts` is a program that another process runs; `*.preload.ts` is one that it requires. */
function programs(suffix, outputOf) {
  const files = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(suffix));
  return files.map((file) => bundle({ [basename(file, suffix)]: `src/${file}` }, outputOf(file)));
}

compileMetaSchemas("src/schema/meta-schemas.generated.cjs");
rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  bundle(
    { cli: "src/cli/main.ts", api: "src/api.ts" },
    { codeSplitting: { groups: STAGES }, minify: WITHOUT_SPACES },
  ),
  bundle({ index: "src/index.ts" }, { platform: "neutral" }),
  bundle(
    { "page-script": "src/report/html/browser/main.ts" },
    { platform: "browser", format: "iife", minify: true },
  ),
  // A report quotes the demo server's lines.
  ...programs(".entry.ts", (file) => ({ minify: !file.includes("demo") && WITHOUT_SPACES })),
  ...programs(".preload.ts", () => ({
    format: "cjs",
    strict: true,
    minify: WITHOUT_SPACES,
    entryFileNames: "[name].cjs",
  })),
]);

chmodSync("dist/cli.js", 0o755);
const styles = ["base", "tables", "cards", "controls", "phone", "print"];
writeFileSync(
  "dist/page-style.css",
  styles.map((name) => readFileSync(`src/report/html/styles/${name}.css`, "utf8")).join("\n"),
);
cpSync("src/tap/python", "dist/python", { recursive: true, filter: (path) => !path.includes("__pycache__") });
const bundledFiles = results.flatMap(({ output }) => output.flatMap((chunk) => chunk.moduleIds ?? []));
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licenceNotices(bundledFiles));
