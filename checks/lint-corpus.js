// node checks/lint-corpus.js FOLDER [LABELS.json]
// Lints each saved tools/list in FOLDER, and prints every error and warning to be read. LABELS is a list of
// {"at": "SERVER/TOOL.FIELD.FIELD", "label"}, against which the two rules on prose defaults are scored.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cli } from "../bench/measure.js";

const LABELS = {
  "default-only-in-prose": "literal-only-in-prose",
  "default-contradicts-prose": "contradicts-schema",
};

const [folder, labelsFile] = process.argv.slice(2);
if (!folder) throw new Error("Usage: node checks/lint-corpus.js FOLDER [LABELS.json]");

const findings = readdirSync(folder)
  .filter((file) => file.endsWith(".json"))
  .flatMap((file) => {
    const args = [cli[1], "lint", "--tools", join(folder, file), "--format", "json"];
    const { stdout, stderr } = spawnSync(cli[0], args, { encoding: "utf8", maxBuffer: 2 ** 28 });
    if (stdout === "") throw new Error(stderr);
    return JSON.parse(stdout).findings.map((finding) => ({ ...finding, server: basename(file, ".json") }));
  });

const counts = {};
for (const { severity, rule, server, tool, message } of findings) {
  counts[`${severity} ${rule}`] = (counts[`${severity} ${rule}`] ?? 0) + 1;
  if (severity !== "note") console.log(`${severity} ${rule} ${server}/${tool}: ${message}`);
}
console.table(counts);

if (labelsFile) {
  const labelled = JSON.parse(readFileSync(labelsFile, "utf8"));
  const placeOf = ({ server, tool, schemaPath }) =>
    `${server}/${tool}${schemaPath.replaceAll("/properties/", ".")}`;
  for (const [rule, label] of Object.entries(LABELS)) {
    const expected = new Set(labelled.filter((each) => each.label === label).map(({ at }) => at));
    const found = findings.filter((finding) => finding.rule === rule).map(placeOf);
    const right = found.filter((at) => expected.has(at)).length;
    console.log(`${rule}: precision ${right}/${found.length}, recall ${right}/${expected.size}`);
    for (const at of found) if (!expected.delete(at)) console.log(`  not labelled so: ${at}`);
    for (const at of expected) console.log(`  missed: ${at}`);
  }
}
