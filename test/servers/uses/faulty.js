// Each handler has the fault that its name says, behind a schema that is checked strictly.
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { z } from "zod";
import { api, reply, start, text, tool } from "./serve.js";

const page = `${tmpdir()}/page.txt`;
writeFileSync(page, "<p>BODY</p>");

const count = () => z.int().min(0).max(100).optional().describe("How many");
const flag = () => z.boolean().optional().describe("A flag");

tool("ignored_flag", { dryRun: flag() }, ({ dryRun: _ }) => api("DELETE", "/all"));
tool("ignored_filter", { owner: text().optional() }, () => api("GET", "/items"));
tool("undeclared", { limit: count() }, (args) => api("POST", "/search", { n: args.limit, by: args.sort }));
tool("zero_to_default", { limit: count().meta({ default: 50 }) }, ({ limit }) =>
  api("GET", `/items?n=${limit || 50}`),
);
tool("zero_to_other", { limit: count().default(20) }, ({ limit }) => api("GET", `/items?n=${limit || 50}`));
tool("zero_left_out", { radius: count() }, ({ radius }) =>
  api("GET", radius ? `/near?r=${radius}` : "/near"),
);
tool("false_as_true", { notify: flag().meta({ default: true }) }, ({ notify }) =>
  api("POST", "/send", { notify: notify || true }),
);
tool("update_note", { note: text().optional() }, ({ note }) => api("PATCH", "/item", note ? { note } : {}));
tool("clamped", { limit: z.int().min(1).describe("How many") }, ({ limit }) =>
  api("GET", `/items?n=${Math.min(limit, 60)}`),
);
tool("first_only", { tags: z.array(z.string()).min(1).describe("Tags") }, ({ tags }) =>
  api("POST", "/tag", { tag: tags[0] }),
);
tool("raw_path", { name: text() }, ({ name }) => api("DELETE", `/apps/${name}`));
tool("raw_query", { term: text() }, ({ term }) => api("GET", `/search?q=${term}&page=1`));
tool("raw_offset", { since: z.iso.datetime({ offset: true }).describe("From when") }, ({ since }) =>
  api("GET", `/log?since=${since}`),
);
tool("raw_shell", { name: text() }, ({ name }) => reply(String(execSync(`git tag "${name}"`))));
tool("replacement", { body: text() }, ({ body }) =>
  reply(writeFileSync(page, readFileSync(page, "utf8").replace("BODY", body))),
);
tool("undefined_path", { id: text().optional() }, ({ id }) => api("GET", `/items/${encodeURIComponent(id)}`));
tool("object_as_text", { filter: z.strictObject({ kind: text() }).optional().describe("A filter") }, (args) =>
  api("GET", `/items?${new URLSearchParams(args)}`),
);
tool("misencoded", { title: text() }, ({ title }) =>
  api("POST", "/notes", { title: Buffer.from(title).toString("latin1") }),
);
tool("other_default", { dryRun: flag().meta({ default: true }) }, ({ dryRun }) =>
  dryRun ? reply("would") : api("DELETE", "/all"),
);
tool(
  "other_than_prose",
  { limit: z.int().min(1).optional().describe("How many (default: 20)") },
  ({ limit = 25 }) => api("GET", `/items?n=${limit}`),
);
tool("hidden_default", { mode: z.enum(["walk", "drive"]).optional().describe("How") }, ({ mode = "drive" }) =>
  api("GET", `/route?mode=${mode}`),
);
tool("parsed_string", { name: text() }, ({ name }) =>
  api("POST", "/names", { name: /^[\d{]/.test(name) ? JSON.parse(name) : name }),
);
tool("lost_offset", { at: z.iso.datetime({ offset: true }).describe("When") }, ({ at }) =>
  api("POST", "/events", { at: `${at.slice(0, 19)}Z` }),
);
tool("ascii_only", { title: text() }, ({ title }) => api("POST", "/notes", { title: btoa(title) }));

tool("open_here_document", { note: text() }, ({ note }) =>
  reply(String(execSync(`cat <<END\n${note}\nEND`))),
);
tool("raw_form", { note: text() }, async ({ note }) => {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  await fetch("https://api.example.invalid/notes", { method: "POST", headers, body: `note=${note}` });
  return reply("done");
});
tool("flag_by_presence", { force: flag() }, (args) => api("DELETE", "force" in args ? "/all?f=1" : "/all"));
tool("defaults_to_nothing", { id: text("Defaults to None").optional() }, ({ id }) =>
  api("GET", `/items/${encodeURIComponent(id)}`),
);
tool("default_in_a_list", { owner: text().optional() }, ({ owner = "admin" }) =>
  api("POST", "/search", { filters: [{ by: "owner", is: owner }] }),
);
tool("default_in_a_path", { branch: text().optional() }, ({ branch = "main" }) =>
  api("GET", `/branches/${encodeURIComponent(branch)}`),
);
tool("undefined_in_a_query", { depth: z.int().min(1).optional().describe("How deep") }, ({ depth }) =>
  api("POST", "/graphql", { query: `{ tree(depth: ${depth}) { id } }` }),
);
tool("dollar_placeholder", { body: text() }, ({ body }) =>
  api("POST", "/pages", { html: "<p>$BODY$</p>".replace("$BODY$", body) }),
);

await start();
