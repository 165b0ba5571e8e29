import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { importSource } from "../../checks/source.js";
import { interleave } from "../measure.js";

const ROUNDS = 9;
const FIELDS = [
  { type: "string", minLength: 1, maxLength: 40 },
  { type: "integer", minimum: 1, maximum: 50, default: 20 },
  { type: "boolean" },
  { enum: ["asc", "desc"] },
];

function schemaOf(count, { required }) {
  const names = Array.from({ length: count }, (_, index) => `field${index}Name`);
  const properties = Object.fromEntries(
    names.map((name, index) => [name, { ...FIELDS[index % FIELDS.length] }]),
  );
  return { type: "object", properties, required: required ? names : [], additionalProperties: false };
}

export default async function* () {
  const { generateSamples, readSamples, Reference } = await importSource(
    "samples/generate",
    "samples/read",
    "schema/reference",
  );
  const generating = (schema) => () => generateSamples("tool", new Reference(schema));

  for (const kind of ["optional", "required"]) {
    const [small, large] = [180, 1800].map((count) =>
      generating(schemaOf(count, { required: kind === "required" })),
    );
    const times = await interleave({ small, large }, ROUNDS);
    yield {
      what: `Generating for 1,800 ${kind} fields, over 180`,
      ratio: times.large / times.small,
      atMost: 12,
      detail: `${large().samples.length} samples in ${times.large.toFixed(0)} ms`,
    };
  }

  const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  const path = join(folder, "samples.jsonl");
  const line = (_, index) =>
    JSON.stringify({ tool: "search", arguments: { query: `shoes ${index}`, limit: 10 } });
  try {
    writeFileSync(path, Array.from({ length: 100_000 }, line).join("\n"));
    const bare = () =>
      readFileSync(path, "utf8")
        .split("\n")
        .map((text) => JSON.parse(text));
    const times = await interleave({ bare, read: () => readSamples(path) }, ROUNDS);
    yield {
      what: "Reading 100,000 samples, over JSON.parse of each line",
      ratio: times.read / times.bare,
      detail: `${times.read.toFixed(0)} ms`,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
