// Libraries are bundled because loading them file by file costs more than a whole small audit.
import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { licenceNotices } from "./licences.js";

const common = { bundle: true, target: "node20", metafile: true, legalComments: "none", logLevel: "error" };
const onNode = { ...common, platform: "node", mainFields: ["module", "main"] };
const requireShim = `import { createRequire as $createRequire } from "node:module"; const require = $createRequire(import.meta.url);`;
const esm = { ...onNode, format: "esm", banner: { js: requireShim } };

/** A file named `*.entry.ts` is a program that another process runs; `*.preload.ts` is one it requires. */
function programs(suffix) {
  const files = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(suffix));
  return Object.fromEntries(files.map((file) => [basename(file, suffix), `src/${file}`]));
}

const present = (entries) =>
  Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file)));

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...esm,
    entryPoints: present({ cli: "src/cli/main.ts", api: "src/api.ts" }),
    outdir: "dist",
    splitting: true,
    minifyWhitespace: true,
    external: ["ajv"],
  }),
  build({
    ...common,
    entryPoints: present({ index: "src/index.ts" }),
    outdir: "dist",
    format: "esm",
    platform: "neutral",
    mainFields: ["module", "main"],
  }),
  build({
    ...common,
    entryPoints: present({
      "page-script": "src/report/html/browser/main.ts",
      "page-style": "src/report/html/page.css",
    }),
    outdir: "dist",
    target: "es2022",
    minify: true,
  }),
  build({ ...esm, entryPoints: programs(".entry.ts"), outdir: "dist" }),
  build({ ...onNode, entryPoints: programs(".preload.ts"), outdir: "dist", outExtension: { ".js": ".cjs" } }),
]);

if (existsSync("src/tap/python")) cpSync("src/tap/python", "dist/python", { recursive: true });
const bundledFiles = results.flatMap((result) => Object.keys(result.metafile.inputs));
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licenceNotices(bundledFiles));
