// `npm run bench [SUITE…]`. A suite's default export yields {what, ratio, atMost | atLeast, detail}.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";

// Node reads these certificates at start, which adds the same 50 ms to every process and flatters each ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

const all = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.js$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;

console.log(`Node ${process.versions.node}, ${cpus().length} cores, ${cpus()[0].model}`);
for (const name of chosen) {
  if (!all.includes(name)) throw new Error(`No suite "${name}". There are: ${all.join(", ")}.`);
  console.log(`\n${name}`);
  const { default: suite } = await import(`./suites/${name}.js`);
  for await (const { what, ratio, atMost, atLeast, detail = "" } of suite()) {
    const target = atMost ? `at most ${atMost}` : atLeast ? `at least ${atLeast}` : "";
    const met = target === "" ? "" : ratio > atMost || ratio < atLeast ? "MISSED" : "met";
    console.log(
      `  ${what.padEnd(68)} ${ratio.toFixed(2).padStart(7)}  ${target.padEnd(13)} ${met.padEnd(6)}  ${detail}`,
    );
  }
}
