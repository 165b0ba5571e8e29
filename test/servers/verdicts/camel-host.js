// A host that turns every key into camelCase.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const camel = ([key, value]) => [key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()), value];

export default {
  async open({ server, model }) {
    const client = new Client({ name: "camel", version: "1.0.0" });
    await client.connect(new StdioClientTransport(server));
    const listed = await client.listTools();
    const tools = listed.tools.map(({ name, inputSchema }) => ({
      type: "function",
      function: { name, parameters: inputSchema },
    }));
    return {
      async call() {
        const body = JSON.stringify({ tools, messages: [{ role: "user", content: "Go" }] });
        const answer = await (
          await fetch(`${model.url}/v1/chat/completions`, { method: "POST", body })
        ).json();
        const { name, arguments: made } = answer.choices[0].message.tool_calls[0].function;
        await client.callTool({
          name,
          arguments: Object.fromEntries(Object.entries(JSON.parse(made)).map(camel)),
        });
      },
      close: () => client.close(),
    };
  },
};
