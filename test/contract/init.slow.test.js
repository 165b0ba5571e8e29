import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { argproof, scratch, server } from "../support/cli.js";
import { audit, findingsOf, STRICT } from "./support.js";

async function init(file, env, { args = [], flags = [] } = {}) {
  const cwd = scratch();
  const result = await argproof(["init", ...flags, "--", ...server(`contract/${file}`, ...args)], {
    cwd,
    env,
  });
  const text = readFileSync(join(cwd, "argproof.yaml"), "utf8");
  return { ...result, cwd, text, draft: parse(text) };
}

test("a sound server's draft holds as it is", async () => {
  const { code, cwd, draft, text } = await init("plain.js");
  expect(code).toBe(0);
  expect(draft.policy).toEqual(STRICT);
  expect(draft.tools.search.cases[0].receive).toEqual({ ...draft.tools.search.example, limit: 20 });
  expect(text).toContain("# DECIDE. Who signs");
  expect((await audit(cwd)).run.findings.filter(({ severity }) => severity !== "note")).toEqual([]);
});

test("a masked field raises no doubt about the policy", async () => {
  expect((await init("plain.js", { QUERY: "secret" })).draft.policy).toEqual(STRICT);
});

test("a fault is marked, and never written as agreed", async () => {
  const env = { LIMIT: "catch", KEYS: "loose" };
  const { cwd, draft, text } = await init("plain.js", env);
  expect(draft.policy).toEqual({ onMissing: "default" });
  expect(draft.accept).toBeUndefined();
  expect(text).toContain('#   - { rule: invalid-replaced, tool: search, path: /limit, reason: "" }');
  expect(text).toContain('Today it acts as "drop", unadvertised');
  const { code, run } = await audit(cwd, env);
  expect(findingsOf(run, "invalid-replaced")[0].accepted).toBeUndefined();
  expect(code).toBe(1);
});

test("a correction that the tools publish is written in", async () => {
  const { draft } = await init("library.js", { POLICY: '{"onNull":"missing"}' });
  expect(draft.policy).toEqual({ ...STRICT, onNull: "missing" });
});

test("no case rests on a dynamic default", async () => {
  const { draft } = await init("plain.js", { EXTRA: "1" });
  expect(Object.keys(draft.tools.save)).toEqual(["example"]);
});

test("a secret becomes a variable", async () => {
  const { cwd, text, stdout } = await init("plain.js", {}, { args: ["--token", "hunter2-x"] });
  expect(text).not.toContain("hunter2");
  expect(stdout).toContain("set ARGPROOF_SECRET");
  expect((await audit(cwd, { ARGPROOF_SECRET: "hunter2-x" })).code).toBe(3);
});

test("a draft in another folder still finds the server", async () => {
  const cwd = scratch();
  const [node, file] = server("contract/plain.js");
  await argproof(["init", "--contract", "deep/er/c.yaml", "--", node, relative(cwd, file)], { cwd });
  expect((await audit(cwd, {}, "--contract", "deep/er/c.yaml")).run.tools[0].name).toBe("search");
});

test("a host's config gives its command and variables, and none of its secrets", async () => {
  const [command, ...args] = server("contract/plain.js");
  const shop = { command, args, env: { LIMIT: "wider", API_KEY: "hunter2-x" } };
  const cwd = scratch({ "mcp.json": JSON.stringify({ mcpServers: { shop } }) });
  await argproof(["init", "--config", "mcp.json"], { cwd });
  const { env } = parse(readFileSync(join(cwd, "argproof.yaml"), "utf8")).server;
  expect(env).toEqual({ LIMIT: "wider", API_KEY: `\${ARGPROOF_API_KEY}` });
});

test("a file that exists is left as it is", async () => {
  const cwd = scratch({ "argproof.yaml": "mine" });
  const { code, stderr } = await argproof(["init", "--", ...server("contract/plain.js")], { cwd });
  expect(stderr).toContain("argproof.yaml exists already");
  expect(readFileSync(join(cwd, "argproof.yaml"), "utf8")).toBe("mine");
  expect(code).toBe(2);
});
