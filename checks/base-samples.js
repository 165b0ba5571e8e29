// `node checks/base-samples.js FOLDER`: for how many real tools the generator finds a valid base sample.
// FOLDER holds saved `tools/list` results. Ajv gives the verdict, so the product doesn't mark its own work.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv7 from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import { importSource } from "./source.js";

const TARGET = 0.99;

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error("Name a folder of tool lists.");
const { generateSamples, Reference, schemaFaults } = await importSource(
  "samples/generate",
  "schema/reference",
  "schema/faults",
);

const options = { strict: false, validateFormats: false, unicodeRegExp: false };
const [ajv7, ajv2020] = [new Ajv7(options), new Ajv2020(options)];

let [found, total, samples] = [0, 0, 0];
for (const file of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
  for (const { name, inputSchema } of JSON.parse(readFileSync(join(folder, file), "utf8")).tools) {
    total++;
    const faults = schemaFaults(inputSchema);
    const generated =
      faults.length === 0 ? generateSamples(name, new Reference(inputSchema)) : { samples: [], notices: [] };
    const [base] = generated.samples;
    const ajv = inputSchema.$schema?.includes("draft-07") ? ajv7 : ajv2020;
    samples += generated.samples.length;
    if (base !== undefined && ajv.validate(inputSchema, JSON.parse(base.text))) found++;
    else console.log(`  no valid base: ${file}: ${name}`, ...faults);
    for (const { reason } of generated.notices) console.log(`  ${file}: ${name}: ${reason}`);
  }
}
console.log(
  `A valid base for ${found} of ${total} tools (${((found / total) * 100).toFixed(1)}%); ${samples} samples in all`,
);
if (!(found / total >= TARGET)) process.exitCode = 1;
