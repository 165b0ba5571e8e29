import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cli, command, interleave } from "../measure.js";

const PROFILES = "openai-strict,anthropic,anthropic-strict,gemini,vscode";

/** `n` goes into every field, so that no two tools share a schema and nothing can be cached between them. */
const FIELDS = [
  (n) => ({
    type: "string",
    minLength: 1,
    maxLength: 100 + n,
    description: `The text to look for in index ${n}`,
  }),
  (n) => ({
    type: "integer",
    minimum: 1,
    maximum: 50 + n,
    default: 20,
    description: "Results per page (default: 20)",
  }),
  (n) => ({
    type: "boolean",
    description: `Whether to include archived items of list ${n}. Defaults to false.`,
  }),
  (n) => ({
    type: "string",
    enum: ["asc", "desc", `by_${n}`],
    default: "asc",
    description: "The sort order",
  }),
  (n) => ({
    type: "array",
    items: { type: "string", maxLength: 20 + n },
    description: "Labels to filter by",
  }),
  (n) => ({
    type: "string",
    format: "date-time",
    description: `Only items changed after this time, within ${n} days`,
  }),
  (n) => ({ type: "string", pattern: `^[a-z]{1,${n + 1}}-\\d+$`, description: "The key of the ticket" }),
  (n) => ({
    anyOf: [{ type: "number", maximum: n }, { type: "null" }],
    description: "A budget, or null for none",
  }),
  (n) => ({ type: "string", description: `The state in board ${n}, one of: open, closed, merged` }),
  (n) => ({ type: "object", additionalProperties: { type: "string", maxLength: n + 1 } }),
  (n) => ({ $ref: "#/$defs/Person", description: `Who is to review step ${n}` }),
];

const person = {
  type: "object",
  properties: {
    user_id: { type: "integer", description: "The user's id" },
    email: { type: "string", format: "email" },
  },
  required: ["user_id"],
};

/** One to nine fields a tool, five on average. */
function tool(n) {
  const fields = Array.from({ length: 1 + (n % 9) }, (_, index) => [
    `field_${index}`,
    FIELDS[(n + index * 3) % FIELDS.length](n),
  ]);
  return {
    name: `tool_${n}`,
    description: `Does job number ${n}, and returns what came of it.`,
    inputSchema: {
      $schema: n % 2 ? "http://json-schema.org/draft-07/schema#" : undefined,
      type: "object",
      properties: Object.fromEntries(fields),
      required: fields.slice(0, 1).map(([name]) => name),
      additionalProperties: n % 3 ? false : undefined,
      $defs: fields.some(([, field]) => field.$ref) ? { Person: person } : undefined,
    },
  };
}

export default async function* lint() {
  const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  const linting = (tools, ...flags) => {
    const file = join(folder, `${tools}.json`);
    writeFileSync(file, JSON.stringify({ tools: Array.from({ length: tools }, (_, n) => tool(n)) }));
    return command([...cli, "lint", "--tools", file, ...flags]);
  };
  try {
    const { bare, plain, profiled, large } = await interleave(
      {
        bare: command([process.execPath, "-e", "0"]),
        plain: linting(500),
        profiled: linting(500, "--profile", PROFILES),
        large: linting(5000),
      },
      15,
    );
    const detail = (a, b) => `${a.toFixed(0)} ms against ${b.toFixed(0)} ms`;
    yield {
      what: "500 tools, against node -e 0",
      ratio: plain / bare,
      detail: detail(plain, bare),
    };
    yield { what: "the same with all five profiles", ratio: profiled / bare, detail: detail(profiled, bare) };
    yield {
      what: "5,000 tools, against 500",
      ratio: large / plain,
      atMost: 10,
      detail: detail(large, plain),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
