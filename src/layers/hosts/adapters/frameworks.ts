// Agent frameworks, each on an OpenAI model.
import type { Adapter } from "../adapter.js";
import { type AsyncCall, type Call, type Class, MESSAGES, OPENAI_MODEL, PROMPT } from "./types.js";

export const vercel: Adapter = {
  options: { model: OPENAI_MODEL },
  async open({ load, server, model: { url, apiKey } }) {
    const ai = await load<{ generateText: AsyncCall; stepCountIs: Call }>("ai");
    const { createMCPClient } = await load<{
      createMCPClient: AsyncCall<{ tools: AsyncCall; close: AsyncCall }>;
    }>("@ai-sdk/mcp");
    const stdio = await load<{ Experimental_StdioMCPTransport: Class }>("@ai-sdk/mcp/mcp-stdio");
    const { createOpenAI } = await load<{ createOpenAI: Call<Call> }>("@ai-sdk/openai");
    const client = await createMCPClient({ transport: new stdio.Experimental_StdioMCPTransport(server) });
    const model = createOpenAI({ baseURL: `${url}/v1`, apiKey })(OPENAI_MODEL);
    let tools: unknown;
    return {
      async list() {
        tools = await client.tools();
      },
      call: () =>
        ai.generateText({ model, tools, prompt: PROMPT, maxRetries: 0, stopWhen: ai.stepCountIs(2) }),
      close: () => client.close(),
    };
  },
};

type LangChainClient = Class<{ getTools: AsyncCall; close: AsyncCall }>;

export const langchain: Adapter = {
  options: { model: OPENAI_MODEL },
  async open({ load, server, model: { url, apiKey } }) {
    const { MCPAdapter, MultiServerMCPClient } = await load<{
      MCPAdapter?: LangChainClient;
      MultiServerMCPClient: LangChainClient;
    }>("@langchain/mcp-adapters");
    const { createAgent } = await load<{ createAgent: Call<{ invoke: AsyncCall }> }>("langchain");
    const { ChatOpenAI } = await load<{ ChatOpenAI: Class }>("@langchain/openai");
    const servers = { server: { transport: "stdio", ...server } };
    const client = MCPAdapter
      ? new MCPAdapter({ servers })
      : new MultiServerMCPClient({ mcpServers: servers });
    const model = new ChatOpenAI({
      model: OPENAI_MODEL,
      apiKey,
      maxRetries: 0,
      configuration: { baseURL: `${url}/v1` },
    });
    let agent: ReturnType<typeof createAgent>;
    const list = async (): Promise<undefined> => {
      agent = createAgent({ model, tools: await client.getTools() });
    };
    // Before MCPAdapter, a client kept its first list forever, so it has to be opened again for each tool.
    if (!MCPAdapter) await list();
    return {
      list: MCPAdapter && list,
      call: () => agent.invoke({ messages: MESSAGES }),
      close: () => client.close(),
    };
  },
};

/** Mastra rewrites schemas for the providers that it knows. Under this name it knows none. */
const COMPATIBLE_MODEL = "local/scripted";

export const mastra: Adapter = {
  options: { model: COMPATIBLE_MODEL },
  async open({ load, server, model: { url, apiKey } }) {
    const { MCPClient } = await load<{ MCPClient: Class<{ listTools: AsyncCall; disconnect: AsyncCall }> }>(
      "@mastra/mcp",
    );
    const { Agent } = await load<{ Agent: Class<{ generate: AsyncCall }> }>("@mastra/core/agent");
    const client = new MCPClient({ servers: { server } });
    const model = { id: COMPATIBLE_MODEL, url: `${url}/v1`, apiKey };
    let agent: InstanceType<typeof Agent>;
    return {
      async list() {
        agent = new Agent({
          id: "agent",
          name: "agent",
          instructions: PROMPT,
          model,
          tools: await client.listTools(),
        });
      },
      call: () => agent.generate(PROMPT, { maxSteps: 2, modelSettings: { maxRetries: 0 } }),
      close: () => client.disconnect(),
    };
  },
};
