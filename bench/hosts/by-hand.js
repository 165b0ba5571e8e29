// `by-hand.js HOST PACKAGES_FOLDER`: what one would write to send ./samples.jsonl through a host, and log the wire.
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";

const [host, folder] = process.argv.slice(2);
const load = (name) => import(import.meta.resolve(name, pathToFileURL(`${folder}/`)));
const server = {
  command: process.execPath,
  args: [fileURLToPath(new URL("server.js", import.meta.url)), "tools.json", "wire.jsonl"],
};
const [apiKey, prompt] = ["none", "go"];
const messages = [{ role: "user", content: prompt }];

async function connect(
  clientModule = "@modelcontextprotocol/sdk/client/index.js",
  stdioModule = "@modelcontextprotocol/sdk/client/stdio.js",
) {
  const [{ Client }, { StdioClientTransport }] = await Promise.all([load(clientModule), load(stdioModule)]);
  const client = new Client({ name: "by-hand", version: "1" });
  await client.connect(new StdioClientTransport(server));
  return client;
}

async function calling(client) {
  const [{ name }] = (await client.listTools()).tools;
  return (text) => client.callTool({ name, arguments: JSON.parse(text) });
}

const HOSTS = {
  sdk1: async () => calling(await connect()),
  sdk2: async () =>
    calling(await connect("@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio")),
  async vercel(baseURL) {
    const { generateText, stepCountIs } = await load("ai");
    const transport = new (await load("@ai-sdk/mcp/mcp-stdio")).Experimental_StdioMCPTransport(server);
    const tools = await (await (await load("@ai-sdk/mcp")).createMCPClient({ transport })).tools();
    const model = (await load("@ai-sdk/openai")).createOpenAI({ baseURL, apiKey })("gpt-4.1");
    return () => generateText({ model, tools, prompt, stopWhen: stepCountIs(2) });
  },
  async "openai-agents"(baseURL) {
    const { MCPServerStdio, Agent, Runner, OpenAIProvider } = await load("@openai/agents");
    const mcp = new MCPServerStdio({ name: "s", ...server });
    await mcp.connect();
    const agent = new Agent({ name: "a", model: "gpt-4.1", mcpServers: [mcp] });
    const runner = new Runner({
      tracingDisabled: true,
      modelProvider: new OpenAIProvider({ apiKey, baseURL }),
    });
    return () => runner.run(agent, prompt);
  },
  async langchain(baseURL) {
    const { MCPAdapter } = await load("@langchain/mcp-adapters");
    const tools = await new MCPAdapter({ servers: { s: { transport: "stdio", ...server } } }).listTools();
    const model = new (await load("@langchain/openai")).ChatOpenAI({
      model: "gpt-4.1",
      apiKey,
      configuration: { baseURL },
    });
    const agent = (await load("langchain")).createAgent({ model, tools });
    return () => agent.invoke({ messages });
  },
  async mastra(url) {
    const tools = await new (await load("@mastra/mcp")).MCPClient({ servers: { s: server } }).listTools();
    const { Agent } = await load("@mastra/core/agent");
    const agent = new Agent({
      id: "a",
      name: "a",
      instructions: prompt,
      model: { id: "local/fake", url, apiKey },
      tools,
    });
    return () => agent.generate(prompt, { maxSteps: 2 });
  },
  async anthropic(baseURL) {
    const client = await connect();
    const tools = (await load("@anthropic-ai/sdk/helpers/beta/mcp")).mcpTools(
      (await client.listTools()).tools,
      client,
    );
    const { beta } = new (await load("@anthropic-ai/sdk")).default({ apiKey, baseURL });
    return () => beta.messages.toolRunner({ model: "claude-sonnet-4-5", max_tokens: 100, messages, tools });
  },
  async genai(baseUrl) {
    const { GoogleGenAI, mcpToTool } = await load("@google/genai");
    const config = { tools: [mcpToTool(await connect())] };
    const { models } = new GoogleGenAI({ apiKey, httpOptions: { baseUrl } });
    return () => models.generateContent({ model: "gemini-2.5-flash", contents: prompt, config });
  },
};

const model = host.startsWith("sdk") ? undefined : await (await import("./model.js")).fakeModel();
const send = await HOSTS[host](model?.url);
for (const line of readFileSync("samples.jsonl", "utf8").split("\n")) {
  const text = JSON.stringify(JSON.parse(line).arguments);
  model?.next(text);
  await send(text);
}
process.exit();
