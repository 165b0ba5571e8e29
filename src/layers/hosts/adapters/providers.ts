// The model providers' own SDKs, each with its own way to run MCP tools.
import type { Adapter } from "../adapter.js";
import { connectSdk1 } from "./clients.js";
import { type AsyncCall, type Call, type Class, MESSAGES, OPENAI_MODEL, PROMPT } from "./types.js";

const ANTHROPIC_MODEL = "claude-sonnet-4-5";
const GEMINI_MODEL = "gemini-2.5-flash";

export const anthropic: Adapter = {
  jsonOnly: true,
  options: { model: ANTHROPIC_MODEL },
  async open(context) {
    const { load, model } = context;
    const { default: Anthropic } = await load<{
      default: Class<{ beta: { messages: { toolRunner: Call } } }>;
    }>("@anthropic-ai/sdk");
    const { mcpTools } = await load<{ mcpTools: Call }>("@anthropic-ai/sdk/helpers/beta/mcp");
    const client = await connectSdk1(context);
    const { messages } = new Anthropic({ apiKey: model.apiKey, baseURL: model.url, maxRetries: 0 }).beta;
    let tools: unknown;
    return {
      async list() {
        tools = mcpTools((await client.listTools()).tools, client);
      },
      call: async () =>
        messages.toolRunner({ model: ANTHROPIC_MODEL, max_tokens: 100, messages: MESSAGES, tools }),
      close: () => client.close(),
    };
  },
};

interface GenAi {
  GoogleGenAI: Class<{ models: { generateContent: AsyncCall } }>;
  mcpToTool: Call;
}

export const genai: Adapter = {
  jsonOnly: true,
  options: { model: GEMINI_MODEL },
  async open(context) {
    const { load, model } = context;
    const { GoogleGenAI, mcpToTool } = await load<GenAi>("@google/genai");
    const client = await connectSdk1(context);
    const { models } = new GoogleGenAI({
      apiKey: model.apiKey,
      vertexai: false,
      httpOptions: { baseUrl: model.url },
    });
    let tools: unknown[] = [];
    return {
      async list() {
        tools = [mcpToTool(client)];
      },
      call: () => models.generateContent({ model: GEMINI_MODEL, contents: PROMPT, config: { tools } }),
      close: () => client.close(),
    };
  },
};

interface Agents {
  MCPServerStdio: Class<{ connect: AsyncCall; close: AsyncCall }>;
  Agent: Class;
  Runner: Class<{ run: AsyncCall }>;
  OpenAIProvider: Class;
}

export const openaiAgents: Adapter = {
  options: { model: OPENAI_MODEL, convertSchemasToStrict: false },
  async open({ load, server, model, options }) {
    const { MCPServerStdio, Agent, Runner, OpenAIProvider } = await load<Agents>("@openai/agents");
    const connection = new MCPServerStdio({ name: "server", ...server });
    await connection.connect();
    const agent = new Agent({
      name: "agent",
      model: OPENAI_MODEL,
      mcpServers: [connection],
      mcpConfig: options,
    });
    const modelProvider = new OpenAIProvider({ apiKey: model.apiKey, baseURL: `${model.url}/v1` });
    const runner = new Runner({ tracingDisabled: true, modelProvider });
    return {
      // Each run lists the tools by itself.
      list: async () => undefined,
      call: () => runner.run(agent, PROMPT),
      close: () => connection.close(),
    };
  },
};
