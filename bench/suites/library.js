// The library against SDK 2.x alone, in one process: the input check by itself, then a whole call.
import { Client } from "@modelcontextprotocol/client";
import { fromJsonSchema, InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { defineTool, enforce, register } from "../../dist/index.js";
import { CreateEventInput, LimitInput } from "../../examples/schemas.js";
import { interleave } from "../measure.js";

const ROUNDS = 15;
const CALLS = 100;
/** The check is a small part of a call, so it takes many short turns to see a difference. */
const CALL_ROUNDS = 400;

const FIELDS = [
  [z.string().min(1).max(80), "some text"],
  [z.number().int().min(0).max(1000), 7],
  [z.boolean().optional(), true],
  [z.enum(["low", "normal", "high"]).default("normal"), "high"],
  [z.array(z.string()).default([]), ["a", "b"]],
];

/** Ten objects of ten fields, of their schemas (0) or their values (1). */
function nested(which, wrap) {
  const ten = (name, make) =>
    wrap(Object.fromEntries(Array.from({ length: 10 }, (_, n) => [name + n, make(n)])));
  return ten("group", (group) => ten(`g${group}field`, (n) => FIELDS[n % FIELDS.length][which]));
}

const event = { title: "Review", date: "2027-03-01" };
const TOOLS = [
  { name: "limit", input: LimitInput, values: [{ limit: 10 }, { limit: 50 }], checks: 200_000 },
  {
    name: "create_event",
    input: CreateEventInput,
    values: [event, { ...event, attendees: ["ada@example.com", "bo@example.com"], allDay: true }],
    checks: 100_000,
  },
  { name: "100_fields", input: nested(0, z.object), values: [nested(1, (value) => value)], checks: 10_000 },
];

const handler = () => ({ content: [] });

async function connected(server) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "bench", version: "1" });
  await Promise.all([server.connect(far), client.connect(near)]);
  return client;
}

export default async function* library() {
  const [plain, withLibrary, enforced] = ["plain", "library", "enforced"].map(
    (name) => new McpServer({ name, version: "1" }),
  );
  const tools = TOOLS.map(({ name, input, values, checks }) => {
    const tool = defineTool({ name, input, policy: { onNull: "missing", onQuoted: "convert" }, handler });
    register(withLibrary, [tool]);
    const inputSchema = "~standard" in input ? input : fromJsonSchema(input);
    enforced.registerTool(name, { inputSchema }, handler);
    const registered = plain.registerTool(name, { inputSchema }, handler);
    return {
      name,
      tool,
      registered,
      checks,
      values: values.map((value) => JSON.parse(JSON.stringify(value))),
    };
  });
  enforce(enforced, { onNull: "missing", onQuoted: "convert" });
  const clients = {
    sdk: await connected(plain),
    library: await connected(withLibrary),
    enforced: await connected(enforced),
  };

  for (const { name, tool, registered, values, checks } of tools) {
    const times = await interleave(
      {
        // What McpServer runs on each call's arguments. It throws on invalid ones.
        async sdk() {
          for (let n = 0; n < checks; n++)
            await plain.validateToolInput(registered, values[n % values.length], name);
        },
        library() {
          for (let n = 0; n < checks; n++) {
            if (!tool.input.check(values[n % values.length]).ok) throw new Error(`${name} was rejected`);
          }
        },
      },
      ROUNDS,
    );
    const rate = (ms) => (checks / ms / 1000).toFixed(2);
    yield {
      what: `check on valid ${name}: rate against the SDK's own`,
      ratio: times.sdk / times.library,
      atLeast: 2,
      detail: `${rate(times.library)} and ${rate(times.sdk)} million a second`,
    };
  }

  for (const { name, values } of tools) {
    const calling = (client) => async () => {
      for (let n = 0; n < CALLS; n++) {
        const { isError } = await client.callTool({ name, arguments: values[n % values.length] });
        if (isError) throw new Error(`${name} failed`);
      }
    };
    const times = await interleave(
      { sdk: calling(clients.sdk), library: calling(clients.library), enforced: calling(clients.enforced) },
      CALL_ROUNDS,
    );
    const each = (ms) => ((ms / CALLS) * 1000).toFixed(1);
    yield {
      what: `whole call of ${name}: time against the SDK alone`,
      ratio: times.library / times.sdk,
      atMost: 1,
      detail: `${each(times.library)} and ${each(times.sdk)} µs`,
    };
    yield {
      what: `whole call of ${name} under enforce: time against the SDK alone`,
      ratio: times.enforced / times.sdk,
      atMost: 1.05,
      detail: `${each(times.enforced)} and ${each(times.sdk)} µs`,
    };
  }
  await Promise.all(Object.values(clients).map((client) => client.close()));
}
