import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { argproofJson, root, scratch } from "../support/cli.js";
import { fullRun } from "./runs.js";

const read = (file) => readFileSync(join(root, file), "utf8");
const schema = JSON.parse(read("schemas/run.schema.json"));
const definitions = { Run: schema, ...schema.$defs };
const source = ["src/run/types.ts", "src/policy/types.ts"]
  .map(read)
  .join("\n")
  // A notice gets its English just before the run is stored.
  .replace("reason?:", "reason:");

/** Each interface's members, as "name" or "name?", with their types' text. */
const interfaces = new Map();
for (const [, name, parent, body] of source.matchAll(
  /^export interface (\w+)(?: extends (\w+))? {$(.*?)^}/gms,
)) {
  const members = [...body.matchAll(/^ {2}(\w+\??):(.*?);$/gms)].map(([, member, type]) => [member, type]);
  interfaces.set(name, [...(interfaces.get(parent) ?? []), ...members]);
}

/** The members of a union of literals, or undefined for another type. */
function literals(type) {
  const members = type
    .split("|")
    .map((each) => each.trim())
    .filter(Boolean);
  return members.every((each) => /^("[^"]*"|\d+)$/.test(each))
    ? members.map((each) => JSON.parse(each))
    : undefined;
}

test.each([...interfaces].filter(([name]) => name in definitions))(
  "the schema has the members of %s",
  (name, members) => {
    const { properties, required = [] } = definitions[name];
    const published = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
    expect(published.sort()).toEqual(members.map(([member]) => member).sort());
    for (const [member, type] of members)
      expect(properties[member.replace("?", "")].enum).toEqual(literals(type));
  },
);

test("the schema has the members of each union", () => {
  const aliases = new Map(
    [...(source + read("src/json/changes.ts")).matchAll(/^export type (\w+) =(.*?);$/gms)].map(
      ([, name, type]) => [name, type],
    ),
  );
  const unions = Object.entries(definitions).filter(([, definition]) => definition.enum);
  expect(unions).toHaveLength(8);
  // A stored mode may also say that no call was made.
  aliases.set("Mode", `${aliases.get("Mode")} | "skipped"`);
  for (const [name, definition] of unions)
    expect(new Set(definition.enum)).toEqual(new Set(literals(aliases.get(name))));
});

/** The published schema lets later versions add members. Today's runs must have none that it leaves out. */
function closed() {
  const reviver = (_, value) =>
    value?.type === "object" && value.properties ? { ...value, additionalProperties: false } : value;
  return new Ajv().compile(JSON.parse(JSON.stringify(schema), reviver));
}

function faultsOf(run) {
  const validate = closed();
  validate(run);
  return validate.errors;
}

test("the schema takes a whole run, and not a wrong one", () => {
  expect(faultsOf(fullRun())).toBeNull();
  expect(faultsOf({ ...fullRun(), traces: [{}] })).toMatchObject([{ instancePath: "/traces/0" }]);
});

const limit = JSON.stringify({
  type: "object",
  properties: { limit: { type: "integer", default: 20 } },
  required: ["limit"],
});
const demoServer = ["--", process.execPath, join(root, "dist/demo-server.js")];
const agreed =
  "version: 1\nowners: { provider: A }\ncorrectedBy: server\npolicy: { onNull: keep }\nthrough: [ajv]\n";

test.each([
  ["an audit", ["audit", ...demoServer]],
  ["a lint", ["lint", "--tools", "limit.json", "--profile", "gemini,openai-strict"]],
  ["a comparison", ["compare", "--tools", "limit.json", "--through", "ajv,ajv:empty"]],
  ["an audit with a contract", ["audit", "--contract", "agreed.yaml", ...demoServer]],
])("the schema takes the real run of %s, and `report` gives it back", async (_, [command, ...args]) => {
  const cwd = scratch({ "limit.json": limit, "agreed.yaml": agreed });
  const first = await argproofJson([command, "--out", "run.json", ...args], { cwd });
  expect(first.run.findings).not.toEqual([]);
  expect(faultsOf(first.run)).toBeNull();
  const again = await argproofJson(["report", "run.json"], { cwd });
  expect([again.code, again.stdout]).toEqual([first.code, first.stdout]);
});
