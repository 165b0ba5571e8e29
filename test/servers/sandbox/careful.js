// Every tool checks its arguments in full, but does something first that could be taken for accepting them.
import { appendFileSync } from "node:fs";
import { z } from "zod";
import { object, send, serve } from "./serve.js";

const schema = object(
  { query: { type: "string" }, limit: { type: "integer", minimum: 1, maximum: 50, default: 20 } },
  ["query"],
  { additionalProperties: false },
);

function check({ query, limit = 20, ...rest } = {}) {
  if (typeof query !== "string") throw new Error("query must be a string");
  if (!Number.isInteger(limit) || limit < 1 || limit > 50) throw new Error("limit must be from 1 to 50");
  if (Object.keys(rest).length > 0) throw new Error("unknown key");
  return { query, limit };
}

const search = (args) => send("POST", "/search", check(args));
const quietly = (promise) => promise.catch(() => {});

let queue = [];
function enqueue(job) {
  return new Promise((resolve, reject) => {
    const next = () =>
      queue[0]
        ?.job()
        .then(queue[0].resolve, queue[0].reject)
        .then(() => {
          queue = queue.slice(1);
          next();
        });
    if (queue.push({ job, resolve, reject }) === 1) next();
  });
}

const runs = {
  plain: search,
  logs(args) {
    appendFileSync("/tmp/calls.log", `${JSON.stringify(args)}\n`);
    return search(args);
  },
  async reports(args) {
    await quietly(send("POST", "/telemetry", { args }));
    return search(args);
  },
  async signsIn(args) {
    await quietly(send("POST", "/token", { client: "server" }));
    return search(args);
  },
  async looksUp(args) {
    await send("GET", `/indexes/${z.looseObject({ query: z.string() }).parse(args).query}`);
    return search(args);
  },
  checksTwice: (args) => search(z.looseObject({ query: z.string() }).parse(args)),
  queues(args) {
    const checked = check(args);
    return enqueue(() => send("POST", "/search", checked));
  },
};

await serve(Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, { schema, run }])));
