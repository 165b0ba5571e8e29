// A hand-written dispatcher that checks in full, and also validates or sends other things than its arguments.
import { z } from "zod";
import { object, serve } from "../sandbox/serve.js";

const closed = (properties, required) => object(properties, required, { additionalProperties: false });
const string = { type: "string" };
const schema = closed({ query: string, limit: { type: "integer", minimum: 1, maximum: 50, default: 20 } }, [
  "query",
]);
const Query = z.object({ query: z.string() });
const Search = z.strictObject({ query: z.string(), limit: z.int().min(1).max(50).default(20) });

function fail(message) {
  throw new Error(message);
}

function check({ query, limit = 20, ...rest } = {}) {
  if (typeof query !== "string") fail("query must be a string");
  if (!Number.isInteger(limit) || limit < 1 || limit > 50) fail("limit must be from 1 to 50");
  if (Object.keys(rest).length > 0) fail("unknown key");
  return { query, limit };
}

async function post(path, body) {
  const request = { method: "POST", body: JSON.stringify(body) };
  return (await fetch(`https://api.example.invalid${path}`, request)).json();
}

const runs = {
  "adds-a-tenant": (args) =>
    post("/search", Search.extend({ tenant: z.string() }).parse({ ...args, tenant: "acme" })),
  "validates-its-body"(args) {
    const { query, limit } = check(args);
    return post("/search", Query.extend({ size: z.number() }).parse({ query, size: limit }));
  },
  "validates-twice": (args) =>
    post("/search", Search.extend({ format: z.string().default("json") }).parse(Search.parse(args))),
  async "validates-its-reply"(args) {
    await post("/search", check(args));
    Query.extend({ limit: z.number() }).parse({ query: args.query, limit: 7 });
  },
  "reads-one-field-raw"(args) {
    check({ ...args, limit: undefined });
    return post("/search", { ...Query.parse(args), limit: check(args).limit });
  },
  async "reports-and-fails"(args) {
    await post("/usage", { args });
    check(args);
    fail("the service is not set up");
  },
  async "looks-up-and-fails"(args) {
    await post("/indexes", { name: check({ query: args?.query }).query });
    check(args);
    fail("the index is empty");
  },

  // These have faults.
  "loses-a-field": (args) => post("/search", Query.parse(check(args) && args)),
  "skips-a-bad-field"(args) {
    return post("/search", { ...Query.parse(args), all: args.limit > 20 });
  },
  "fills-an-unlisted-key": (args) =>
    post("/search", Search.extend({ format: z.string().default("json") }).parse(args)),
};

const Who = z.strictObject({ id: z.string().optional(), userName: z.string().optional() });
await serve({
  ...Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, { schema, run }])),
  "validates-the-answer": {
    schema: closed({ query: string }, ["query"]),
    async run({ query, ...rest } = {}) {
      if (typeof query !== "string" || Object.keys(rest).length > 0) fail("give a query alone");
      z.object({ total: z.number().default(5) }).parse(await post("/search", { query }));
    },
  },
  "takes-either": {
    schema: closed({ id: string, userName: string }),
    run(args = {}) {
      const who = Who.parse(args);
      return (who.id ?? who.userName) === undefined ? fail("Give an id or a user name") : post("/users", who);
    },
  },
});
