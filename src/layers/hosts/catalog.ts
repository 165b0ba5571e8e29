export interface KnownHost {
  /** What the adapter imports, at the versions that it is tested with. `NAME@VERSION` pins the first. */
  packages: Record<string, string>;
  /** What may follow `NAME:`, each with the options that it stands for. */
  variants?: Record<string, Record<string, boolean | string>>;
}

const SDK1 = { "@modelcontextprotocol/sdk": "1.32.3" };

/** Most hosts leave the choice of zod to the project. Tested versions are installed with this one. */
export const TESTED_PEERS = { zod: "4.6.7" };

export const HOSTS = {
  sdk1: { packages: SDK1 },
  sdk2: {
    packages: { "@modelcontextprotocol/client": "2.6.0" },
    variants: { auto: { versionNegotiation: "auto" } },
  },
  vercel: { packages: { ai: "7.1.21", "@ai-sdk/mcp": "2.0.108", "@ai-sdk/openai": "4.0.145" } },
  "openai-agents": {
    packages: { "@openai/agents": "0.20.0" },
    variants: { strict: { convertSchemasToStrict: true } },
  },
  langchain: {
    packages: {
      "@langchain/mcp-adapters": "2.0.3",
      "@langchain/core": "1.5.1",
      "@langchain/openai": "1.8.5",
      langchain: "1.6.7",
    },
  },
  mastra: { packages: { "@mastra/mcp": "2.11.0", "@mastra/core": "1.85.0" } },
  anthropic: { packages: { "@anthropic-ai/sdk": "1.25.0", ...SDK1 } },
  genai: { packages: { "@google/genai": "3.12.0", ...SDK1 } },
  inspector: { packages: { "@modelcontextprotocol/inspector": "2.12.0" } },
} satisfies Record<string, KnownHost>;

export type HostName = keyof typeof HOSTS;
