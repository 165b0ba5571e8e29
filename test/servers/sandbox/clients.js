// `node clients.js URL`: each tool reaches the test's own listener in another way.
import { once } from "node:events";
import { Agent, request } from "node:http";
import { connect } from "node:net";
import { object, serve } from "./serve.js";

const url = new URL(process.argv[2]);
const agent = new Agent({ keepAlive: true });

const runs = {
  async fetch({ text }) {
    const response = await fetch(`${url}fetch?q=${encodeURIComponent(text)}`, {
      method: "PUT",
      body: `${text}`,
    });
    throw new Error(`status ${response.status}`);
  },
  async chunked({ text }) {
    const sending = request(`${url}chunked`, { method: "POST", agent });
    sending.write("한글 ");
    const [response] = await once(sending.end(`${text}`), "response");
    throw new Error(`status ${response.resume().statusCode}`);
  },
  async database({ text }) {
    await once(connect(url.port, url.hostname).end(`\0login-credential ${text}`), "data");
  },
  exits({ text }) {
    if (text === null) process.exit(1);
  },
};

const schema = object({ text: { type: "string" } }, ["text"]);
await serve(Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, { schema, run }])));
