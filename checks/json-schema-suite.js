// `node checks/json-schema-suite.js FOLDER`: the reference validator, as the product calls it, on the
// required tests of the JSON-Schema-Test-Suite. FOLDER holds draft2020-12/ and draft7/.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { importSource } from "./source.js";

const TARGET = 0.995;
const DIALECTS = {
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
  draft7: "http://json-schema.org/draft-07/schema#",
};

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error("Name the suite's folder.");
const { Reference, schemaFaults, parseExact } = await importSource(
  "schema/reference",
  "schema/faults",
  "json/text",
);

/** The suite serves its remote schemas from localhost:1234, and a few tests refer to a meta-schema. */
function needsRemote(schema, faults) {
  const text = JSON.stringify(schema, (_, value) => (typeof value === "bigint" ? 0 : value));
  const isRemote = ({ kind, at }) => kind === "unresolved" || at === "/$schema";
  return faults.some(isRemote) && /localhost:1234|"\$ref":"https?:\/\/json-schema\.org/.test(text);
}

/** A validator is interpreted at first and compiled once it is busy: both must be right. */
function verdicts(schema, data) {
  const reference = new Reference(schema);
  return Array.from({ length: 20 }, () => reference.isValid(data));
}

for (const [draft, $schema] of Object.entries(DIALECTS)) {
  let [passed, total, remote] = [0, 0, 0];
  for (const file of readdirSync(join(folder, draft)).filter((name) => name.endsWith(".json"))) {
    for (const group of parseExact(readFileSync(join(folder, draft, file), "utf8"))) {
      // An input schema is always an object.
      const schema = {
        $schema,
        ...(typeof group.schema === "boolean" ? { allOf: [group.schema] } : group.schema),
      };
      const faults = schemaFaults(schema);
      if (needsRemote(schema, faults)) {
        remote += group.tests.length;
        continue;
      }
      for (const { description, data, valid } of group.tests) {
        total++;
        if (faults.length === 0 && verdicts(schema, data).every((verdict) => verdict === valid)) passed++;
        else console.log(`  failed: ${draft}/${file}: ${group.description}: ${description}`, ...faults);
      }
    }
  }
  const share = passed / total;
  console.log(
    `${draft}: ${passed} of ${total} (${(share * 100).toFixed(2)}%); ${remote} more need a remote schema`,
  );
  if (!(share >= TARGET)) process.exitCode = 1;
}
