import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { messageOf } from "../../common/errors.js";
import { type Declaration, declarationsIn, lastTurn, type ModelRequest, replyTo } from "./model-apis.js";

/** One turn of the model: the call that it is to make, and what it then saw. */
export interface Script {
  tool: string;
  text: string;
  wasAsked?: boolean;
  /** The tool as the host offered it. The call was made only if this is there. */
  offered?: Declaration;
  /** What the host answered to the call. */
  told?: string;
}

export interface ScriptedModel {
  url: string;
  /** Replace it before each turn. */
  script: Script;
}

/** A model on loopback that answers a turn's first request with the scripted call, byte for byte. */
export async function startModel(): Promise<ScriptedModel> {
  const server = createServer(async (request, response) => {
    try {
      const body = (await json(request)) as ModelRequest;
      const reply = answer(model.script, request.url ?? "", body);
      response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
      response.end(reply);
    } catch (error) {
      response.writeHead(400, { "content-type": "application/json" });
      response.end(JSON.stringify({ error: { message: messageOf(error) } }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    script: { tool: "", text: "" },
  };
  return model;
}

let calls = 0;

function answer(script: Script, path: string, request: ModelRequest): string {
  const offered = script.offered ? undefined : pick(script.tool, declarationsIn(request));
  if (script.offered) script.told ??= lastTurn(request);
  script.wasAsked = true;
  script.offered ??= offered;
  const reply = replyTo(
    path,
    request,
    offered && { id: `call_${++calls}`, name: offered.name, text: script.text },
  );
  if (reply !== undefined) return reply;
  throw new Error(
    `argproof's scripted model does not answer ${request.stream ? "a stream from " : ""}${path}.`,
  );
}

/** Hosts add a prefix to a tool's name and replace its punctuation, and may offer tools of their own. */
function pick(tool: string, declarations: Declaration[]): Declaration | undefined {
  const letters = (name: string) => name.replace(/[^a-z\d]/gi, "");
  return (
    declarations.find(({ name }) => name === tool) ??
    declarations.find(({ name }) => letters(name).endsWith(letters(tool))) ??
    (declarations.length === 1 ? declarations[0] : undefined)
  );
}
