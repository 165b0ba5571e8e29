import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { Client } from "../../src/mcp/client.ts";
import { answerTo, replyFrom } from "../../src/mcp/messages.ts";

const text = (words, isError) => ({ content: [{ type: "text", text: words }], isError });
const newServer = (options) => new McpServer({ name: "test", version: "1" }, options);

/** A client of a real SDK server in this process. */
async function clientOf(server) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const waiting = new Map();
  ours.onmessage = (message) => {
    if (message.method === undefined) return waiting.get(message.id)(replyFrom(message));
    const answer = answerTo(message);
    if (answer) ours.send(JSON.parse(answer));
  };
  await server.connect(theirs);
  onTestFinished(() => server.close());
  const notify = (message) => ours.send(JSON.parse(message.text));
  const request = (message) =>
    new Promise((resolve) => {
      waiting.set(message.id, resolve);
      notify(message);
    });
  const client = new Client({ request, notify });
  await client.open();
  return client;
}

/** A client whose every request is answered by `reply(method, params)`. */
const scripted = (reply) =>
  new Client({ request: async ({ method, text }) => reply(method, JSON.parse(text).params) });

describe("an empty cursor", () => {
  const page = (names, nextCursor) => ({
    type: "result",
    result: { tools: names.map((name) => ({ name })), nextCursor },
  });
  const refusal = { type: "error", code: -32602, message: "Invalid cursor" };

  test.for([
    ["leads to page two", { first: page(["a"], ""), "": page(["b"]) }, ["a", "b"]],
    [
      "leads on from the middle",
      { first: page(["a"], "x"), x: page(["b"], ""), "": page(["c"], "y"), y: page(["d"]) },
      ["a", "b", "c", "d"],
    ],
    [
      "is the end where the list starts over",
      { first: page(["a"], "x"), x: page(["b"], ""), "": page(["a"], "x") },
      ["a", "b"],
    ],
    ["is the end where the server refuses it", { first: page(["a"], ""), "": refusal }, ["a"]],
    ["is the end where it leads to itself", { first: page(["a"], ""), "": page([], "") }, ["a"]],
  ])("%s", async ([, pages, names]) => {
    const { tools } = await scripted((_, { cursor = "first" }) => pages[cursor]).listTools();
    expect(tools.map(({ name }) => name)).toEqual(names);
  });
});

describe("a tool that runs as a task", () => {
  test("gets the task's result as its reply", async () => {
    const taskStore = new InMemoryTaskStore();
    onTestFinished(() => taskStore.cleanup());
    const server = newServer({ taskStore, capabilities: { tasks: { requests: { tools: { call: {} } } } } });
    server.experimental.tasks.registerToolTask(
      "job",
      { inputSchema: { n: z.number() }, execution: { taskSupport: "required" } },
      {
        async createTask({ n }, { taskStore: store }) {
          const task = await store.createTask({ pollInterval: 5 });
          const [status, result] = n > 5 ? ["failed", text("too many", true)] : ["completed", text("done")];
          setImmediate(() => store.storeTaskResult(task.taskId, status, result));
          return { task };
        },
        getTask: (_, { taskId, taskStore: store }) => store.getTask(taskId),
        getTaskResult: (_, { taskId, taskStore: store }) => store.getTaskResult(taskId),
      },
    );
    const client = await clientOf(server);
    const [job] = (await client.listTools()).tools;
    expect((await client.callTool(job, '{"n":1}').reply).result.content[0].text).toBe("done");
    expect((await client.callTool(job, '{"n":9}').reply).result).toMatchObject(text("too many", true));
  });

  test.for([{ type: "timeout" }, { type: "error", code: -32601, message: "" }])(
    "has no verdict where its result is %j",
    async (failure) => {
      const created = { type: "result", result: { task: { taskId: "t1", status: "working" } } };
      const client = scripted((method) => (method === "tools/call" ? created : failure));
      const { reply } = client.callTool({ name: "job", execution: { taskSupport: "required" } }, "{}");
      expect((await reply).type).toBe("undelivered");
    },
  );
});

test("tools that need roots, sampling or elicitation are listed, and their requests get harmless answers", async () => {
  const server = newServer();
  const { server: inner } = server;
  const requestedSchema = { type: "object", properties: { sure: { type: "boolean", default: true } } };
  const asks = {
    roots: () => inner.listRoots(),
    elicitation: () => inner.elicitInput({ message: "Delete it?", requestedSchema }),
    sampling: () => inner.createMessage({ messages: [], maxTokens: 1 }),
  };
  server.registerTool("plain", {}, () => text(""));
  inner.oninitialized = () => {
    for (const name of Object.keys(inner.getClientCapabilities()))
      server.registerTool(name, {}, async () => text(JSON.stringify(await asks[name]())));
  };
  const client = await clientOf(server);
  const results = {};
  for (const tool of (await client.listTools()).tools)
    results[tool.name] = (await client.callTool(tool, "{}").reply).result.content[0].text;
  expect(results).toEqual({
    plain: "",
    roots: '{"roots":[]}',
    elicitation: '{"action":"decline"}',
    sampling: "MCP error -1: argproof has no model, and declines",
  });
});

test("prompts and resource templates are counted, and a server with neither is not asked", async () => {
  const server = newServer();
  for (const name of ["a", "b"]) server.registerPrompt(name, { argsSchema: { q: z.string() } }, () => ({}));
  server.registerResource("note", new ResourceTemplate("note://{id}", { list: undefined }), {}, () => ({}));
  expect(await (await clientOf(server)).countUnchecked()).toEqual({ prompts: 2, templates: 1 });
  expect(await scripted(() => expect.unreachable()).countUnchecked()).toEqual({ prompts: 0, templates: 0 });
});
