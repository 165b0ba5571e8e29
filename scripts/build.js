// Libraries are bundled because loading them file by file costs more than a whole small audit.
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { licenceNotices } from "./licences.js";

/** TypeBox's messages come in 40 languages, which outweigh the validator. Only the English ones are used. */
const englishOnly = {
  name: "english-only",
  setup: (build) =>
    build.onLoad({ filter: /typebox.*[\\/]_locale\.mjs$/ }, () => ({
      contents: 'export * from "./en_US.mjs";',
    })),
};

const common = {
  plugins: [englishOnly],
  bundle: true,
  target: "node20",
  metafile: true,
  legalComments: "none",
  logLevel: "error",
};
const onNode = { ...common, platform: "node", mainFields: ["module", "main"] };
const requireShim = `import { createRequire as $createRequire } from "node:module"; const require = $createRequire(import.meta.url);`;
const esm = { ...onNode, format: "esm", banner: { js: requireShim } };

/** A file named `*.entry.ts` is a program that another process runs; `*.preload.ts` is one it requires. */
function programs(suffix) {
  const files = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(suffix));
  return Object.fromEntries(files.map((file) => [basename(file, suffix), `src/${file}`]));
}

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...esm,
    entryPoints: { cli: "src/cli/main.ts", api: "src/api.ts" },
    outdir: "dist",
    splitting: true,
    minifyWhitespace: true,
    external: ["ajv"],
  }),
  build({
    ...common,
    entryPoints: { index: "src/index.ts" },
    outdir: "dist",
    format: "esm",
    platform: "neutral",
    mainFields: ["module", "main"],
  }),
  build({
    ...common,
    entryPoints: {
      "page-script": "src/report/html/browser/main.ts",
      "page-style": "src/report/html/page.css",
    },
    outdir: "dist",
    target: "es2022",
    minify: true,
  }),
  build({ ...esm, entryPoints: programs(".entry.ts"), outdir: "dist" }),
  build({ ...onNode, entryPoints: programs(".preload.ts"), outdir: "dist", outExtension: { ".js": ".cjs" } }),
]);

cpSync("src/tap/python", "dist/python", { recursive: true, filter: (path) => !path.includes("__pycache__") });
const bundledFiles = results.flatMap((result) => Object.keys(result.metafile.inputs));
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licenceNotices(bundledFiles));
