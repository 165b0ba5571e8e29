// The four model APIs, as far as one tool call and its answer need them.

export interface Declaration {
  name: string;
  parameters?: unknown;
  parametersJsonSchema?: unknown;
  input_schema?: unknown;
}

interface Turn {
  content?: unknown;
  output?: unknown;
  parts?: unknown;
}

export interface ModelRequest {
  model?: string;
  stream?: boolean;
  tools?: (Declaration & { function?: Declaration; functionDeclarations?: Declaration[] })[];
  messages?: Turn[];
  input?: Turn[];
  contents?: Turn[];
}

export interface ToolCall {
  id: string;
  name: string;
  text: string;
}

/** The body of a reply that makes `call`, or that ends the turn. Undefined for an API that is not known. */
export function replyTo(path: string, request: ModelRequest, call?: ToolCall): string | undefined {
  if (path.includes("/chat/completions")) return chatCompletion(request, call);
  if (request.stream) return undefined;
  if (path.includes("/responses")) return JSON.stringify(response(request, call));
  if (path.includes("/messages")) return withExactValue(message(request, call), call);
  return path.includes(":generateContent") ? withExactValue(generatedContent(call), call) : undefined;
}

const DONE = "Done.";
const VALUE = "the arguments' exact text";

/** Where an API carries arguments as a value, their text goes in unparsed, so that every digit survives. */
function withExactValue(body: object, call?: ToolCall): string {
  return JSON.stringify(body).replace(`"${VALUE}"`, () => call?.text ?? "");
}

function chatCompletion({ model, stream }: ModelRequest, call?: ToolCall): string {
  const toolCall = call && {
    index: 0,
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: call.text },
  };
  const said = {
    role: "assistant",
    ...(toolCall ? { content: null, tool_calls: [toolCall] } : { content: DONE }),
  };
  const completion = JSON.stringify({
    id: `chatcmpl_${call?.id}`,
    object: stream ? "chat.completion.chunk" : "chat.completion",
    created: 0,
    model,
    choices: [
      { index: 0, [stream ? "delta" : "message"]: said, finish_reason: call ? "tool_calls" : "stop" },
    ],
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
  });
  return stream ? `data: ${completion}\n\ndata: [DONE]\n\n` : completion;
}

function response({ model }: ModelRequest, call?: ToolCall): object {
  const item = call
    ? { type: "function_call", call_id: call.id, name: call.name, arguments: call.text }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: DONE, annotations: [] }] };
  return {
    id: `resp_${call?.id}`,
    object: "response",
    created_at: 0,
    status: "completed",
    model,
    output: [{ id: `item_${call?.id}`, status: "completed", ...item }],
    usage: { input_tokens: 0, output_tokens: 0, total_tokens: 0 },
  };
}

function message({ model }: ModelRequest, call?: ToolCall): object {
  return {
    id: `msg_${call?.id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      call ? { type: "tool_use", id: call.id, name: call.name, input: VALUE } : { type: "text", text: DONE },
    ],
    stop_reason: call ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  };
}

function generatedContent(call?: ToolCall): object {
  const part = call ? { functionCall: { name: call.name, args: VALUE } } : { text: DONE };
  return { candidates: [{ finishReason: "STOP", content: { role: "model", parts: [part] } }] };
}

export function declarationsIn({ tools = [] }: ModelRequest): Declaration[] {
  return tools
    .flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool)
    .filter(({ name }) => name);
}

/** What the host said last: after a tool call, its result. */
export function lastTurn({ messages, input, contents }: ModelRequest): string {
  const { content, output, parts } = (messages ?? input ?? contents)?.at(-1) ?? {};
  const said = output ?? content ?? parts;
  return typeof said === "string" ? said : JSON.stringify(said ?? "");
}
