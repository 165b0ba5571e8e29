import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** The exports of modules under src/ that the package keeps to itself, bundled as the product's are. */
export async function importSource(...modules) {
  const { outputFiles } = await build({
    stdin: {
      contents: modules.map((name) => `export * from "./${name}.ts";`).join("\n"),
      resolveDir: fileURLToPath(new URL("../src", import.meta.url)),
    },
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    footer: { js: "//# sourceURL=argproof-source.js" },
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}
