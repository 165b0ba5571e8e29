import { readFileSync } from "node:fs";
import { defineTool, register } from "argproof";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { CreateEventInput, LimitInput } from "../../examples/schemas.js";
import { SERVERS, text } from "./servers.js";

const done = () => ({ content: [{ type: "text", text: "done" }] });
const event = { title: "Review", date: "2027-03-01" };

const reported = JSON.parse(readFileSync(new URL("../truth/reported-arguments.json", import.meta.url)));
const quoted = { onQuoted: "convert" };
const blank = { onNull: "missing", onEmptyString: "missing" };

/** For each reported fault: a fitting policy, and what the handler gets or what the rejection says. */
const RIGHT = {
  R00: [quoted, { ticket: 77 }],
  R01: [quoted, { team: "a", run: 901 }],
  R02: [quoted, { from: 3, count: 12 }],
  R04: [quoted, { take: 5 }],
  R05: [quoted, { steps: ["wash", "dry"] }],
  R06: [quoted, { opts: { size: 2 } }],
  R08: [quoted, { payload: { to: "x" } }],
  R09: [quoted, { tab: "7" }],
  R10: [quoted, { code: "4100" }],
  R12: [quoted, { note: '{"n":2}' }],
  R13: [quoted, { id: 4, everything: false }],
  R15: [{}, '/cutof: is not a known key. Did you mean "cutoff"?'],
  R16: [{}, "/town: is not a known key. The keys here are city"],
  R17: [{}, '/hops: is not a known key. Did you mean "maxHops"?'],
  R18: [{}, "/only: is not a known key. The keys here are days_back"],
  R20: [{ onUnknownKey: "drop" }, { where: { colour: "blue" } }],
  R21: [blank, { q: "x" }],
  R22: [blank, {}],
  R23: [blank, { engine: "small" }],
  R24: [blank, "/top: must be >= 1; got number"],
  R25: [blank, {}],
  R26: [blank, { name: "n", flags: {} }],
  R27: [blank, { alt: null }],
  R29: [{}, { done: [] }],
  R30: [{}, { q: "x", size: 15 }],
  R31: [{}, { a: "x" }],
  R33: [{}, { rows: 30 }],
  R36: [{}, "/src: is required, and must be a string"],
  R38: [{}, "/label: is required, and must be a string"],
  R39: [{}, "/host: must be a string; got number"],
  R40: [{}, {}],
  R41: [{}, {}],
  R42: [{}, {}],
};

describe.each(SERVERS)("$name", ({ serve, create, connect, isLowLevel }) => {
  test.each(reported)("$id: $summary", async ({ id, schema, arguments: args }) => {
    const [policy, right] = RIGHT[id];
    const handler = vi.fn(done);
    const client = await serve([defineTool({ name: "tool", input: schema, policy, handler })]);
    const result = await client.callTool({ name: "tool", arguments: args });
    const isRejected = typeof right === "string";
    expect(handler.mock.calls.map(([received]) => received)).toStrictEqual(isRejected ? [] : [right]);
    expect(result.isError ?? false).toBe(isRejected);
    expect(text(result)).toContain(isRejected ? right : "done");
  });

  test("the listing holds the schema as it is, the policy and all that was passed on", async () => {
    const about = {
      name: "limit",
      title: "Latest",
      description: "Lists",
      annotations: { readOnlyHint: true },
    };
    const tool = defineTool({
      ...about,
      input: LimitInput,
      policy: { fields: { "/limit": { onNull: "missing" } } },
      outputSchema: { count: z.number() },
      _meta: { team: "search" },
      handler: done,
    });
    const [listed] = (await (await serve([tool])).listTools()).tools;
    const { required: _, ...inputSchema } = LimitInput;
    expect(listed).toMatchObject({ ...about, outputSchema: { type: "object", required: ["count"] } });
    expect(listed.inputSchema).toEqual(inputSchema);
    expect(listed._meta).toEqual({
      team: "search",
      "argproof/policy": {
        onMissing: "default",
        onNull: "keep",
        onEmptyString: "keep",
        onQuoted: "keep",
        onUnknownKey: "reject",
        fields: { "/limit": { onNull: "missing" } },
      },
    });
  });

  test("a root union and its definitions are listed whole", async () => {
    const Name = z.string().meta({ id: "Name" });
    const tool = defineTool({
      name: "find",
      input: z.union([z.object({ a: Name }), z.object({ b: Name })]),
      handler: done,
    });
    const [{ inputSchema }] = (await (await serve([tool])).listTools()).tools;
    expect(inputSchema).toMatchObject({
      type: "object",
      anyOf: [{}, {}],
      $defs: { Name: { type: "string" } },
    });
  });

  test("results are held to the output schema, and a handler's error is a result", async () => {
    const results = [{ structuredContent: { count: 1 } }, { structuredContent: { count: "1" } }, {}];
    const handler = ({ which }) => ({ ...done(), ...(results[which] ?? JSON.parse("")) });
    const client = await serve([
      defineTool({
        name: "count",
        input: { which: z.number() },
        outputSchema: { count: z.number() },
        handler,
      }),
    ]);
    const call = (which) => client.callTool({ name: "count", arguments: { which } });
    expect((await call(0)).structuredContent).toEqual({ count: 1 });
    expect(text(await call(1))).toBe(
      "count ran, but its result breaks its output schema: /count must be number.",
    );
    expect(text(await call(2))).toContain("no structuredContent");
    expect(await call(3)).toMatchObject({
      isError: true,
      content: [{ text: "Unexpected end of JSON input" }],
    });
  });

  test("authorize sees the validated arguments and the caller, and only true lets a call in", async () => {
    const answers = {
      yes: async (args, { authInfo }) => args.limit === 20 && authInfo.clientId === "ada",
      no: () => false,
      why: () => "Ask an owner.",
      forgot: () => {},
      truthy: () => 1,
      threw: () => JSON.parse("db password"),
      failed: () => Promise.reject(new Error("db password")),
    };
    const [handler, onError] = [vi.fn(done), vi.fn()];
    const tools = Object.entries(answers).map(([name, authorize]) =>
      defineTool({ name, input: LimitInput, authorize, handler }),
    );
    const client = await serve(tools, { onError }, { token: "t", clientId: "ada", scopes: [] });
    const replies = await Promise.all(tools.map(({ name }) => client.callTool({ name })));
    const refused = (name) => `The call to ${name} was refused. The caller may not do this.`;
    expect(replies.map(text)).toEqual([
      "done",
      refused("no"),
      "The call to why was refused. Ask an owner.",
      ...["forgot", "truthy", "threw", "failed"].map(refused),
    ]);
    expect(replies.filter((reply) => reply.isError)).toHaveLength(6);
    expect(handler).toHaveBeenCalledTimes(1);
    expect(handler.mock.calls[0][1]).toMatchObject({
      requestId: expect.any(Number),
      signal: expect.any(AbortSignal),
    });
    expect(onError).toHaveBeenCalledTimes(2);
  });

  test("each call leaves one record, with no values", async () => {
    const records = [];
    const tool = defineTool({
      name: "create_event",
      input: CreateEventInput.extend({
        seats: z.record(z.string(), z.number()).optional(),
        room: z
          .string()
          .refine((room) => JSON.parse(room))
          .optional(),
      }),
      policy: { onNull: "missing", onQuoted: "convert" },
      authorize: ({ title }) => title === "Review" || `Not ${title}.`,
      handler: done,
    });
    const client = await serve([tool], { onEvidence: (record) => records.push(record) });
    const call = (args, _meta) =>
      client.callTool({ name: "create_event", arguments: { ...event, ...args }, _meta });
    await call({ attendees: null, seats: { secret: "2" } }, { "argproof/sample": "create_event/x" });
    await call({ attendees: ["secret"], seats: { secret: [] } });
    await call({ title: "secret", attendees: [] });
    await call({ room: "secret", attendees: [] });
    expect(records[0]).toEqual({
      formatVersion: 1,
      id: "create_event/x",
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      tool: "create_event",
      policyVersion: expect.stringMatching(/^[0-9a-f]{8}$/),
      validator: "zod4",
      verdict: "handled",
      reason: "authorized",
      changes: [
        { path: "/attendees", kind: "replaced", cause: "onNull", types: { before: "null", after: "array" } },
        {
          path: "/seats/*",
          kind: "converted",
          cause: "onQuoted",
          types: { before: "string", after: "number" },
        },
      ],
      issues: [],
    });
    expect(records.slice(1)).toMatchObject([
      {
        verdict: "rejected",
        issues: [
          { path: "/attendees/0", keyword: "pattern", type: "string" },
          { path: "/seats/*", keyword: "type", type: "array" },
        ],
      },
      { verdict: "refused", reason: "not-authorized" },
      { verdict: "error", reason: "validator-threw" },
    ]);
    expect(new Set(records.map(({ id }) => id)).size).toBe(4);
    expect(JSON.stringify(records)).not.toMatch(/secret|Review/);
  });

  test.each([
    ["throws", () => JSON.parse("")],
    ["rejects", () => Promise.reject(new Error("disk full"))],
    ["hangs", () => new Promise(() => {})],
  ])("a sink that %s fails no call", async (_, sink) => {
    const client = await serve([defineTool({ name: "ping", input: {}, handler: done })], {
      onEvidence: sink,
      onError: sink,
    });
    expect(text(await client.callTool({ name: "ping" }))).toBe("done");
  });

  test("other tools work beside the library's", async () => {
    const server = create();
    const tools = [defineTool({ name: "ours", input: {}, handler: done })];
    const echo = ({ word }) => ({ content: [{ type: "text", text: word }] });
    if (isLowLevel) {
      const list = () => ({ tools: [{ name: "theirs", inputSchema: { type: "object" } }] });
      register(server, tools, { fallback: { list, call: ({ params }) => echo(params.arguments) } });
      expect(() => register(server, tools)).toThrow(/handles tools\/list already.*fallback/);
    } else {
      register(server, tools);
      server.registerTool("theirs", { inputSchema: { word: z.string() } }, echo);
    }
    const client = await connect(server);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["ours", "theirs"]);
    expect(text(await client.callTool({ name: "ours" }))).toBe("done");
    expect(text(await client.callTool({ name: "theirs", arguments: { word: "hi" } }))).toBe("hi");
  });
});

test.each(SERVERS.filter(({ isLowLevel }) => isLowLevel))(
  "on $name, an unknown tool is a protocol error",
  async ({ serve }) => {
    await expect((await serve([])).callTool({ name: "toString" })).rejects.toMatchObject({ code: -32602 });
  },
);

const [{ serve }] = SERVERS;

test("the policy's version follows the policy, not the way it is written", async () => {
  const policies = [
    {},
    { onNull: "keep", onMissing: "default" },
    { onNull: "missing" },
    { fields: { "/limit": blank } },
  ];
  const versions = [];
  const tools = policies.map((policy, index) =>
    defineTool({ name: `t${index}`, input: LimitInput, policy, handler: done }),
  );
  const client = await serve(tools, { onEvidence: (record) => versions.push(record.policyVersion) });
  for (const { name } of tools) await client.callTool({ name });
  expect(versions.map((version) => versions.indexOf(version))).toEqual([0, 0, 2, 3]);
});

test("a rejection names every bad field, what it takes and what came", async () => {
  const input = CreateEventInput.extend({
    size: z.number().int().min(1).max(50).nullable(),
    kind: z.enum(["call", "visit"]),
    code: z.string().regex(/^[A-Z]+$/, "Use capitals"),
    even: z.number().refine((n) => n % 2 === 0, "must be even"),
    repeat: z
      .discriminatedUnion("by", [
        z.object({ by: z.literal("day") }),
        z.object({ by: z.literal("week"), on: z.string() }),
      ])
      .array(),
  });
  const client = await serve([
    defineTool({ name: "create_event", input, policy: { onNull: "missing" }, handler: done }),
  ]);
  const args = {
    title: null,
    date: 20270301,
    attendees: "ada@example.com",
    all_day: true,
    size: "3",
    kind: "Call",
    code: "abc",
    even: 3,
    repeat: [{ by: "year" }, { by: "week" }],
  };
  expect(text(await client.callTool({ name: "create_event", arguments: args })).split("\n")).toEqual([
    "Invalid arguments for create_event. The tool did not run. Fix these and call it again:",
    "- /title: is required (null counts as left out), and must be a string (length at least 1)",
    "- /date: must be a string (matching ^\\d{4}-\\d{2}-\\d{2}$); got number",
    "- /attendees: must be an array (each item a string (format email)); got string",
    "- /size: must be an integer (at least 1, at most 50) or null; got string",
    '- /kind: must be one of "call", "visit"; got string',
    '- /code: must match pattern "^[A-Z]+$" (Use capitals); got string',
    '- /repeat/0/by: must be one of "day", "week"; got string',
    "- /repeat/1/on: is required, and must be a string",
    '- /all_day: is not a known key. Did you mean "allDay"?',
    "- /even: must be even",
  ]);
});

test("a flood of faults gets a bounded answer", async () => {
  const client = await serve([
    defineTool({ name: "sum", input: { terms: z.array(z.number()) }, handler: done }),
  ]);
  const reply = await client.callTool({ name: "sum", arguments: { terms: Array(50_000).fill("x") } });
  expect(text(reply).split("\n").slice(200)).toEqual([
    "- /terms/199: must be a number; got string",
    "- Only the first 200 problems are listed.",
  ]);
});
