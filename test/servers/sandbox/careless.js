// Each tool trusts its arguments in one of the ways that real servers do.
import { execFile, execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { request } from "node:https";
import { promisify } from "node:util";
import { z } from "zod3";
import { object, send, serve } from "./serve.js";

const string = { type: "string" };
const limit = { type: "integer", minimum: 1, maximum: 20 };

await serve({
  remove: {
    schema: object({ kind: string, name: string, force: { type: "boolean" } }),
    run({ kind, name, force }) {
      if (!kind || !name) throw new Error("Give a kind and a name");
      execFileSync("cluster", ["delete", kind, name, ...(force ? ["--force"] : [])]);
    },
  },
  scale: {
    schema: object({ replicas: { type: "integer" } }, ["replicas"]),
    run: ({ replicas }) => promisify(execFile)("cluster", ["scale", `--replicas=${replicas}`]),
  },
  patch: {
    schema: object({ page: string }, ["page"]),
    run: ({ page }) => send("PATCH", `/pages/${page}`),
  },
  coerce: {
    schema: object({ project: string }, ["project"]),
    run: (args) => send("POST", `/projects/${z.object({ project: z.coerce.string() }).parse(args).project}`),
  },
  search: {
    schema: object({ query: string, limit, tags: { type: "array", items: string } }, ["query"]),
    run: (args) => send("POST", "/search", args),
  },
  clamp: {
    schema: object({ limit }, ["limit"]),
    run: (args) => send("GET", `/items?limit=${Math.min(args.limit, 20)}&at=${Date.now()}`),
  },
  preview: {
    schema: object({ name: string, dryRun: { type: "boolean", default: true } }, ["name"]),
    run: ({ name, dryRun }) => send("POST", `/apply/${name}`, { dryRun: dryRun === true }),
  },
  list: {
    schema: object({ owner: string, label: string }, ["owner"]),
    run: ({ owner, label }) => send("GET", `/issues?owner=${owner}&label=${label}`),
  },
  save: {
    schema: object({ size: limit }, ["size"], { additionalProperties: false }),
    run: ({ size }) => writeFile("/tmp/settings.json", JSON.stringify({ size })),
  },
  login: {
    schema: object({ user: string }, ["user"]),
    run: ({ user }) =>
      new Promise((_, reject) => {
        request(
          `https://api.example.invalid/users/${user}?api_key=query-credential`,
          { method: "POST" },
          () => reject(new Error("refused")),
        ).end(JSON.stringify({ user, client_secret: "body-credential" }));
      }),
  },
  sync: {
    schema: object({ name: string }, ["name"]),
    run: ({ name }) =>
      execFileSync("mirror", [
        "--token",
        "argv-credential",
        `https://bot:url-credential@example.invalid/${name}`,
      ]),
  },
});
