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

// Punctuation that stays text, or that is meant as syntax.
const shell = (line) => reply(String(execSync(line)));
const post = async (body, type) => {
  await fetch("https://api.example.invalid/notes", {
    method: "POST",
    body,
    headers: { "content-type": type },
  });
  return reply("done");
};
tool("here_document", { note: text() }, ({ note }) =>
  shell(`git commit -m "$(cat <<'END_7f3a'\n${note}\nEND_7f3a\n)"`),
);
tool("runs_any_job", { job: text("What to run") }, ({ job }) => shell(`cd /tmp && ${job}`));
tool("runs_as_root", { line: text("실행할 셸 명령") }, ({ line }) => shell(`sudo ${line}`));
tool("plain_text_body", { note: text() }, ({ note }) => post(`note=${note}`, "text/plain"));
tool("any_request", { method: z.enum(["GET", "POST"]).describe("How"), path: text("Where") }, (args) =>
  api(args.method, `/v1/${args.path}`),
);
tool("owner_and_name", { repo: text("The repository's full name") }, ({ repo }) => {
  const [owner, name] = repo.split("/");
  return name
    ? api("GET", `/repos/${part(owner)}/${part(name)}`)
    : { ...reply("need owner and name"), isError: true };
});
tool(
  "replaces_by_pattern",
  { replacement: text() },
  ({ replacement }) =>
    reply(writeFileSync(`${tmpdir()}/page.txt`, "<p>BODY</p>".replace(/BODY/, replacement))),
  { description: "Replaces by a regular expression." },
);
tool(
  "has_a_docstring",
  { where: text(), limit: count(), order: text().optional() },
  ({ where, limit, order = "name" }) =>
    api("GET", `/${where.split("/").map(part).join("/")}?by=${part(order)}${limit ? `&n=${limit}` : ""}`),
  {
    description: "Lists.\n\nArgs:\n    where: A path\n    limit: 0 for all\n    order: Defaults to the name",
  },
);

// Text that only looks broken.
tool("calls_it_none", { login: z.enum(["Basic", "Digest"]).nullable().describe("Kind") }, ({ login }) =>
  api("POST", "/connections", { login: login ?? "None" }),
);
tool(
  "lists_undefined",
  { state: z.enum(["undefined", "open"]).default("undefined").describe("State") },
  (args) => api("POST", "/items", args),
);
let signedIn;
tool("keeps_the_answer", { user: text().optional() }, async ({ user }) => {
  signedIn ??= await (await fetch("https://api.example.invalid/me")).json();
  return api("GET", `/users/${part(user ?? signedIn.login)}/notes`);
});
tool("reads_a_variable", { team: text("Uses TEAM_ID when left out").optional() }, ({ team }) =>
  api("GET", `/teams/${part(team ?? process.env.TEAM_ID)}`),
);
tool("utf8_header", { title: text() }, ({ title }) =>
  api("POST", "/notify", {}, { "x-title": Buffer.from(title).toString("latin1") }),
);
tool("other_charset", { term: text() }, ({ term }) =>
  api("GET", `/search?charset=euc-kr&q=${part(term.normalize()).replace(part("회의"), "%C8%B8%C0%C7")}`),
);
tool("asks_back", { name: text() }, ({ name }) => ({
  content: [{ type: "text", text: /^[ -~]*$/.test(name) ? name : "Did you mean another name?" }],
}));
tool("port_or_name", { port: text() }, ({ port }) =>
  api("POST", "/routes", { port: /^\d+$/.test(port) ? Number(port) : port }),
);

// Numbers and lists that only look cut.
const positive = (description) => z.int().min(1).describe(description);
const names = z.array(z.string()).min(1).describe("Names");
const upTo = (bound) => (args) => api("GET", `/items?n=${Math.min(args.n, bound)}`);
tool("says_a_range", { n: positive("In 1..100") }, upTo(100));
tool("says_another_unit", { n: positive("Milliseconds, capped at 30s") }, upTo(30_000));
tool("says_a_total", { n: positive("The total to fetch") }, upTo(100));
tool("works_in_batches", { n: positive("How many").max(5000) }, async ({ n }) => {
  for (let left = n; left > 0; left -= 1000) await api("POST", "/make", { n: Math.min(left, 1000) });
  return reply("done");
});
tool("orders_a_range", { from: positive("First"), to: positive("Last").default(100) }, ({ from, to }) =>
  api("GET", `/lines?a=${Math.min(from, to)}&b=${Math.max(from, to)}`),
);
tool("fetches_more", { limit: positive("How many").max(100) }, async ({ limit }) =>
  reply((await rows(`/items?n=${Math.max(limit, 10)}`)).slice(0, limit)),
);
tool("stops_at_a_hit", { names }, async ({ names }) => {
  for (const name of names) if ((await fetch(`https://api.example.invalid/${part(name)}`)).ok) break;
  return reply("done");
});
tool("encodes_the_rest", { names }, ({ names }) =>
  api("POST", "/mail", { to: names[0], raw: Buffer.from(names.join()).toString("base64") }),
);
const row = z.strictObject(Object.fromEntries([..."abcdefghijklmnopqrstuvwxy"].map((key) => [key, text()])));
tool("sends_many_rows", { rows: z.array(row).min(1).max(100).describe("Rows") }, (args) =>
  api("POST", "/rows", args),
);

// Values that rightly act as if left out.
for (const [index, description] of [
  "0 means never expire",
  "Zero means unlimited",
  "Unlimited if 0",
  "Omit it or use 0 for the top level",
  "Lines to show (default: 100, 0 means use default)",
  "0이면 제한 없음",
].entries()) {
  tool(`explains_zero_${index}`, { n: count(description) }, ({ n }) => api("POST", "/jobs", n ? { n } : {}));
}
tool("no_limit_is_minus_one", { n: count("0 for no limit") }, ({ n }) => api("GET", `/items?n=${n || -1}`));
tool("zero_asks_for_all", { n: count("0 for all").default(20) }, ({ n }) =>
  api("GET", `/items?n=${n || 500}`),
);
tool("zero_is_no_id", { parentId: count("Its parent") }, ({ parentId }) =>
  api("POST", "/items", parentId ? { parentId } : {}),
);
tool("filters_by_a_flag", { done: z.boolean().optional().describe("Done or open") }, async ({ done }) =>
  reply(
    (await rows(done === undefined ? "/items" : "/items?with=state")).filter((row) => row.done !== !done),
  ),
);
tool("get_change_log", { term: text().optional() }, ({ term }) =>
  api("POST", "/search", term ? { term } : {}),
);
tool("update_with_a_remark", { reason: text().optional() }, ({ reason }) =>
  api("PATCH", "/item", reason ? { reason } : {}),
);
tool("update_clears_by_null", { note: text().nullish() }, ({ note }) =>
  api("PATCH", "/item", note === "" ? {} : { note }),
);
tool("no_filter", { state: text().optional(), force: z.boolean().optional().describe("Force") }, (args) =>
  api("POST", "/search", { state: args.state ?? "all", force: String(args.force ?? false) }),
);
tool("list_of_filters", { owner: text().optional() }, (args) =>
  api("POST", "/search", {
    filters: Object.entries({ ...args, state: "open" }).map(([by, is]) => ({ by, is })),
  }),
);

// Constants and code that only look like a field's value.
tool("always_streams", { stream: z.boolean().optional().describe("In pieces") }, async ({ stream }) => {
  const { content } = await api("POST", "/chat", { stream: true });
  return stream ? { content } : reply("in one piece");
});
tool("asks_for_itself", { user: text().optional() }, ({ user }) =>
  api("GET", user ? `/users/${part(user)}` : "/users/me"),
);
tool("picks_an_endpoint", { id: text().optional() }, ({ id }) =>
  id ? api("GET", `/jobs/${part(id)}`) : api("POST", "/jobs/query", { open: true }),
);
tool("writes_a_script", { depth: count() }, ({ depth }) =>
  api("POST", "/evaluate", { script: `const tree = await snapshot(${depth});` }),
);
tool("makes_a_slug", { title: text() }, ({ title }) =>
  api("POST", "/pages", { slug: title.replace(/[^\w$]+/g, "-").replace(/\$+/g, "$") }),
);

await start();
