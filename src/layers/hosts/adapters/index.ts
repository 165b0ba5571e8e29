import type { Adapter } from "../adapter.js";
import type { HostName } from "../catalog.js";
import { sdk1, sdk2 } from "./clients.js";
import { langchain, mastra, vercel } from "./frameworks.js";
import { inspector } from "./inspector.js";
import { anthropic, genai, openaiAgents } from "./providers.js";

export const ADAPTERS: Record<HostName, Adapter> = {
  sdk1,
  sdk2,
  vercel,
  "openai-agents": openaiAgents,
  langchain,
  mastra,
  anthropic,
  genai,
  inspector,
};
