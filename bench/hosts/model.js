import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** Each API's reply: with a call to the tool `name`, or without. */
const REPLIES = {
  completions(name, text) {
    const calls = name && [{ id: "c", type: "function", function: { name, arguments: text } }];
    return {
      choices: [
        { index: 0, message: { role: "assistant", content: name ? null : "done", tool_calls: calls } },
      ],
    };
  },
  responses(name, text) {
    const said = {
      type: "message",
      role: "assistant",
      content: [{ type: "output_text", text: "done", annotations: [] }],
    };
    const item = name ? { type: "function_call", call_id: "c", name, arguments: text } : said;
    return {
      id: "r",
      output: [{ id: "i", status: "completed", ...item }],
      usage: { input_tokens: 0, output_tokens: 0 },
    };
  },
  messages: (name, text) => ({
    role: "assistant",
    usage: { input_tokens: 0, output_tokens: 0 },
    stop_reason: name ? "tool_use" : "end_turn",
    content: [
      name ? { type: "tool_use", id: "c", name, input: JSON.parse(text) } : { type: "text", text: "done" },
    ],
  }),
  generateContent(name, text) {
    const part = name ? { functionCall: { name, args: JSON.parse(text) } } : { text: "done" };
    return { candidates: [{ content: { role: "model", parts: [part] } }] };
  },
};

/** Answers the first request after `next(text)` with a call to the only tool. */
export async function fakeModel() {
  let pending;
  const server = createServer(async (request, response) => {
    const [tool] = (await json(request)).tools ?? [];
    const name = pending && (tool.function ?? tool.functionDeclarations?.[0] ?? tool).name;
    const reply = REPLIES[/\w+(?=\?|$)/.exec(request.url)[0]](name, pending);
    pending = undefined;
    response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    next(text) {
      pending = text;
    },
  };
}
