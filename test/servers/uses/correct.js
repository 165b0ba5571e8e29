// Correct handlers, each of which looks a little like a fault from outside.
import { execFileSync, execSync } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { z } from "zod";
import { api, reply, start, text, tool } from "./serve.js";

const part = encodeURIComponent;
const count = (description = "How many") => z.int().min(0).max(500).optional().describe(description);
const rows = async (path) => {
  const answer = await (await fetch(`https://api.example.invalid${path}`)).json();
  return Array.isArray(answer) ? answer : [];
};

tool("filters_the_answer", { kind: text() }, async (args) =>
  reply((await rows("/items")).filter((row) => row.kind === args.kind)),
);
tool("sends_a_header", { tenant: text() }, ({ tenant }) =>
  api("GET", "/items", undefined, { "x-tenant": part(tenant) }),
);
tool("second_request", { label: text() }, async ({ label }) => {
  for (const { id } of await rows("/items")) await api("PATCH", `/items/${part(id)}`, { label });
  return reply("done");
});
tool("uses_the_answer", { title: text(), owner: text().optional() }, async ({ title, owner }) => {
  const me = await (await fetch("https://api.example.invalid/me")).json();
  return api("POST", `/users/${part(owner ?? me.login)}/notes`, { title });
});
tool("looks_up_first", { title: text(), assignee: text().optional() }, async ({ title, assignee }) => {
  const [user] = assignee ? await rows(`/users?name=${part(assignee)}`) : [];
  return api("POST", "/issues", { title, assignee: user?.id });
});
tool("changes_the_unit", { seconds: count("How long (default: 30)") }, ({ seconds = 30 }) =>
  api("POST", "/jobs", { ms: seconds * 1000 }),
);
tool("base64", { content: text() }, ({ content }) =>
  api("PUT", "/file", { content: Buffer.from(content).toString("base64") }),
);
tool("rest_parameter", { id: text(), name: text().optional(), size: count() }, ({ id, ...rest }) =>
  api("PATCH", `/items/${part(id)}`, rest),
);
tool("time_stamp", { note: text(), at: text().optional() }, ({ note, at = new Date().toISOString() }) =>
  api("POST", "/log", { note, at, id: randomUUID(), nonce: randomInt(1e9) }),
);
let calls = 0;
tool("counts_its_calls", { step: count("How far (default: 1)") }, ({ step = 1 }) =>
  reply({ calls: ++calls, step }),
);
tool(
  "maps_an_enum",
  { order: z.enum(["newest", "oldest"]).optional().describe("Order").meta({ default: "newest" }) },
  ({ order }) => api("GET", `/items?sort=${order === "oldest" ? "asc" : "desc"}`),
);
tool("splits_a_list", { tags: text("Tags, with commas between them") }, ({ tags }) =>
  api("POST", "/tags", { tags: tags.split(",") }),
);
tool(
  "omits_false_and_empty",
  { all: z.boolean().optional().describe("All"), ids: z.array(z.string()).optional().describe("Ids") },
  ({ all, ids }) => api("POST", "/search", { ...(all && { all }), ...(ids?.length && { ids }) }),
);
tool("omits_offset_zero", { offset: count("How many to skip") }, ({ offset }) =>
  api("GET", offset ? `/items?offset=${offset}` : "/items"),
);
tool(
  "says_its_bound",
  { limit: z.int().min(1).describe("How many. At most 100 are returned") },
  ({ limit }) => api("GET", `/items?n=${Math.min(limit, 100)}`),
);
tool("pages", { total: z.int().min(1).describe("How many in all") }, async ({ total }) => {
  const found = [];
  for (let page = 1; found.length < total && page < 4; page++) {
    const more = await rows(`/items?per_page=${Math.min(total, 100)}&page=${page}`);
    if (more.length === 0) break;
    found.push(...more);
  }
  return reply(found.slice(0, total));
});
tool("runs_out_of_rows", { limit: count() }, ({ limit = 500 }) => reply({ count: Math.min(limit, 25) }));
tool("one_request_an_item", { ids: z.array(z.string()).describe("Ids") }, async ({ ids }) => {
  for (const id of ids) await api("DELETE", `/items/${part(id)}`);
  return reply("done");
});
tool("takes_a_path", { file: text("A file in the repository") }, ({ file }) =>
  api("PUT", `/contents/${file.split("/").map(part).join("/")}`),
);
tool("refuses_punctuation", { name: text() }, ({ name }) =>
  /^[\w-]+$/.test(name) ? api("DELETE", `/apps/${name}`) : { ...reply("bad name"), isError: true },
);
tool("quotes_for_the_shell", { name: text() }, ({ name }) =>
  reply(String(execSync(`git tag -- '${name.replaceAll("'", "'\\''")}'`))),
);
tool("needs_no_shell", { name: text(), remote: text().optional() }, ({ name, remote }) =>
  reply(String(execFileSync("git", ["push", ...(remote ? [remote] : []), "--tags", name]))),
);
tool("replaces_literally", { body: text() }, ({ body }) =>
  reply(
    writeFileSync(
      `${tmpdir()}/page.txt`,
      "<p>BODY</p>".replace("BODY", () => body),
    ),
  ),
);
tool("converts_to_utc", { at: z.iso.datetime({ offset: true }).describe("When") }, ({ at }) =>
  api("POST", "/events", { at: new Date(at).toISOString() }),
);
tool("defaults_to_another", { name: text(), title: text().optional() }, ({ name, title = name }) =>
  api("POST", "/pages", { name, title }),
);
tool("asks_for_reasons", { reasoning: text("Why you call this tool") }, () => api("GET", "/status"));
tool(
  "needs_a_companion",
  { operation: z.enum(["list", "drain"]).describe("What to do"), grace: count() },
  ({ operation, grace }) => (operation === "list" ? api("GET", "/nodes") : api("POST", "/drain", { grace })),
);
tool("takes_an_empty_object", { params: z.strictObject({}).optional().describe("Nothing") }, () =>
  api("GET", "/status"),
);

await start();
