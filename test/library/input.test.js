import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { defineInput, defineTool } from "argproof";
import { FastMCP } from "fastmcp";
import * as v from "valibot";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { SERVERS, text } from "./servers.js";

const input = () =>
  defineInput(z.object({ id: z.string().trim(), dryRun: z.boolean().default(true) }), {
    onQuoted: "convert",
  });
const MISSPELLED = `Invalid arguments. The tool did not run. Fix these and call it again:
- /dry_run: is not a known key. Did you mean "dryRun"?`;

async function expectEnforced(client) {
  const call = (args) => client.callTool({ name: "purge", arguments: args }).then(text, String);
  expect((await client.listTools()).tools[0].inputSchema).toMatchObject({
    properties: { dryRun: { type: "boolean", default: true } },
    required: ["id"],
    additionalProperties: false,
  });
  expect(await call({ id: " a ", dryRun: "false" })).toBe('{"id":"a","dryRun":false}');
  expect(await call({ id: "a", dry_run: true })).toContain(MISSPELLED);
}

describe("defineInput is a Standard Schema", () => {
  test.each(SERVERS.filter((kind) => !kind.isLowLevel))("for registerTool of a $name", async (kind) => {
    const server = kind.create();
    server.registerTool("purge", { inputSchema: input() }, (args) => ({
      content: [{ type: "text", text: JSON.stringify(args) }],
    }));
    await expectEnforced(await kind.connect(server));
  });

  test("for fastmcp", async () => {
    const server = new FastMCP({ name: "test", version: "1.0.0" });
    server.addTool({ name: "purge", parameters: input(), execute: async (args) => JSON.stringify(args) });
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = new Client({ name: "test", version: "1" });
    await Promise.all([server.connect(far), client.connect(near)]);
    onTestFinished(() => client.close());
    await expectEnforced(client);
  });

  test("and a failed check has the same text", () => {
    expect(input().check({ id: "a", dry_run: true }).message).toBe(MISSPELLED);
  });
});

describe("a key that a later branch of a union declares is never dropped", () => {
  const [short, long] = [z.object({ path: z.string() }), z.object({ path: z.string(), dryRun: z.boolean() })];
  const sent = { path: "a", dryRun: true };

  test.each([
    ["at the root", z.union([short, long]), sent],
    ["in a list, in a shape", { steps: z.array(z.union([short, long])) }, { steps: [{ path: "b" }, sent] }],
    ["below the branches", z.union([z.object({ job: short }), z.object({ job: long })]), { job: sent }],
    ["where the longer branch is first", z.union([long, short]).refine(() => true), sent],
  ])("it is kept %s", (_, declaration, value) => {
    expect(defineInput(declaration).check(value)).toEqual({ ok: true, value, changes: [] });
  });

  test.each([
    ["a refinement", z.union([short, long.refine(({ dryRun }) => !dryRun)])],
    ["a transform", z.union([short, long]).transform((value) => ({ job: value }))],
    [
      "Valibot",
      v.union([v.object({ path: v.string() }), v.object({ path: v.string(), dryRun: v.boolean() })]),
    ],
  ])("with %s, the call is rejected", (_, declaration) => {
    const checked = defineInput(declaration);
    expect(checked.check(sent).issues).toMatchObject([{ path: "/dryRun", keyword: "anyOf" }]);
    expect(checked.check({ path: "a" }).ok).toBe(true);
  });
});

test.each([
  [
    z.iso.datetime(),
    "2027-01-02T10:00:00+02:00",
    'must be a date-time like "2030-12-31T09:30:00Z", in UTC: convert a time that has an offset',
  ],
  [
    z.iso.datetime({ offset: true, precision: 3 }),
    "2027-01-02T10:00:00Z",
    'must be a date-time like "2030-12-31T09:30:00.000Z", with Z or an offset such as +02:00',
  ],
  [z.uuidv4(), "017f22e2-79b0-7cc3-98c4-dc0c0c07398f", expect.stringMatching(/^must match pattern .*-4\[/)],
  [z.email(), "nobody", 'must match format "email"'],
])("text that misses a format gets a message to act on: %#", (field, sent, message) => {
  expect(defineInput({ field }).check({ field: sent }).issues).toMatchObject([{ message }]);
});

test("a tool can be called with no server", async () => {
  const tool = defineTool({
    name: "purge",
    input: { limit: z.number().default(20) },
    authorize: (_, { authInfo }) => authInfo?.clientId === "ada" || "Only ada.",
    async handler({ limit }, { notify }) {
      await notify({ method: "notifications/progress", params: { progress: limit } });
      return { content: [{ type: "text", text: String(limit) }] };
    },
  });
  const sent = [];
  const ada = { authInfo: { clientId: "ada" }, notify: (notification) => sent.push(notification.params) };
  expect(text(await tool.call({}, ada))).toBe("20");
  expect(sent).toEqual([{ progress: 20 }]);
  expect(text(await tool.call({}))).toBe("The call to purge was refused. Only ada.");
  expect(text(await tool.call({ limit: "x" }, ada))).toMatch(/^Invalid arguments for purge/);
});

test.each(SERVERS)("on a $name a handler can report progress", async (kind) => {
  const tool = defineTool({
    name: "slow",
    input: {},
    async handler(_, { notify, meta }) {
      await notify({
        method: "notifications/progress",
        params: { progressToken: meta.progressToken, progress: 1 },
      });
      await heard.promise;
      return { content: [] };
    },
  });
  const heard = {};
  heard.promise = new Promise((resolve) => {
    heard.onprogress = resolve;
  });
  const client = await kind.serve([tool]);
  const options = kind.name.startsWith("1") ? [undefined, heard] : [heard];
  await client.callTool({ name: "slow" }, ...options);
  expect(await heard.promise).toEqual({ progress: 1 });
});

test("evidence keeps no unknown key, whether it is rejected or dropped, at any depth", async () => {
  const records = [];
  const declared = { to: z.array(z.object({ name: z.string() })) };
  const tools = ["reject", "drop"].map((name) =>
    defineTool({ name, input: declared, policy: { onUnknownKey: name }, handler: () => ({ content: [] }) }),
  );
  const client = await SERVERS[0].serve(tools, { onEvidence: (record) => records.push(record) });
  const args = { to: [{ name: "a", Name: "b" }], "ada@example.com": 1 };
  for (const { name } of tools) await client.callTool({ name, arguments: args });
  const paths = [{ path: "/to/0/?name" }, { path: "/?" }];
  expect(records).toMatchObject([{ issues: paths }, { changes: paths }]);
});
