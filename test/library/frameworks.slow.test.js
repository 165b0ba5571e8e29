// A `defineInput` tool in frameworks that are too large to be development dependencies.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { defineInput } from "argproof";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { root } from "../support/cli.js";

const PACKAGES = ["ai@7.1.21", "@langchain/core@1.5.1", "zod@4"];
const folder = join(root, ".cache/frameworks", PACKAGES.join("+").replaceAll("/", "-"));
const EXPORTS = `export * as ai from "ai";
export { MockLanguageModelV4 } from "ai/test";
export * as langchain from "@langchain/core/tools";
export { convertToOpenAITool } from "@langchain/core/utils/function_calling";`;

const input = defineInput(z.object({ id: z.string().trim(), dryRun: z.boolean().default(true) }), {
  onQuoted: "convert",
});
const LISTED = { properties: { dryRun: { default: true } }, required: ["id"], additionalProperties: false };
const NEAREST = /dry_run: is not a known key\. Did you mean \\?"dryRun\\?"/;
let frameworks;

beforeAll(async () => {
  const entry = join(folder, "index.mjs");
  if (!existsSync(entry)) {
    mkdirSync(folder, { recursive: true });
    execFileSync("npm", [
      "install",
      "--prefix",
      folder,
      "--silent",
      "--ignore-scripts",
      "--no-audit",
      ...PACKAGES,
    ]);
    writeFileSync(entry, EXPORTS);
  }
  process.env.LANGSMITH_TRACING = "false";
  frameworks = await import(pathToFileURL(entry).href);
});

test("the AI SDK shows the model its schema, runs it on corrected arguments, and passes on a rejection", async () => {
  const { ai, MockLanguageModelV4 } = frameworks;
  const calls = ['{"id":" a ","dryRun":"false"}', '{"id":"a","dry_run":true}'];
  const model = new MockLanguageModelV4({
    doGenerate: {
      content: calls.map((text, index) => ({
        type: "tool-call",
        toolCallId: `c${index}`,
        toolName: "purge",
        input: text,
      })),
      finishReason: { unified: "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    },
  });
  const received = [];
  const purge = ai.tool({ inputSchema: input, execute: (args) => received.push(args) });
  const { content } = await ai.generateText({ model, tools: { purge }, prompt: "Purge a." });
  expect(model.doGenerateCalls[0].tools[0].inputSchema).toMatchObject(LISTED);
  expect(received).toEqual([{ id: "a", dryRun: false }]);
  expect(String(content.find(({ type }) => type === "tool-error").error)).toMatch(NEAREST);
});

test("so does LangChain", async () => {
  const { langchain, convertToOpenAITool } = frameworks;
  const purge = langchain.tool((args) => JSON.stringify(args), { name: "purge", schema: input });
  expect(convertToOpenAITool(purge).function.parameters).toMatchObject(LISTED);
  expect(await purge.invoke({ id: " a ", dryRun: "false" })).toBe('{"id":"a","dryRun":false}');
  await expect(purge.invoke({ id: "a", dry_run: true })).rejects.toThrow(NEAREST);
});
