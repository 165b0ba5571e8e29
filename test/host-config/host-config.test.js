import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { InputError } from "../../src/common/errors.ts";
import { HostConfig } from "../../src/inputs/host-config.ts";
import { scratch } from "../support/cli.js";

afterEach(() => vi.unstubAllEnvs());

function read(config, { name, file = "config.json", files, env = {} } = {}) {
  const folder = scratch({ [file]: typeof config === "string" ? config : JSON.stringify(config), ...files });
  for (const [key, value] of Object.entries(env)) vi.stubEnv(key, value);
  return { folder, ...new HostConfig(file, folder).server(name && [name]) };
}

const one = (server) => ({ mcpServers: { only: server } });
const variable = (inside) => `\${${inside}}`;
const node = { command: "node", args: ["s.js"] };

describe("hosts' files", () => {
  test.for([
    ["Claude and Cursor", { mcpServers: { a: node } }],
    ["VS Code's mcp.json", { inputs: [], servers: { a: { type: "stdio", ...node } } }],
    ["VS Code's settings.json", { "editor.tabSize": 2, mcp: { servers: { a: node } } }],
    ["a dotted key", { "mcp.servers": { a: node } }],
    ["a workspace file", { settings: { mcp: { servers: { a: node } } } }],
    ["comments", '\ufeff// mine\r\n{"mcpServers":{/* x */"a":{"command":"node","args":["s.js",],},},}'],
  ])("%s", ([, config]) => {
    const { spec, folder } = read(config);
    expect(spec).toEqual({ command: ["node", "s.js"], cwd: folder, env: {} });
  });

  test("a URL with headers", () => {
    const headers = { Authorization: `Bearer ${variable("MY_TOKEN")}` };
    const server = { type: "http", url: `${variable("BASE:-https://example.invalid")}/mcp`, headers };
    expect(read(one(server), { env: { MY_TOKEN: "t0ps3cret" } })).toMatchObject({
      spec: { url: "https://example.invalid/mcp", headers: { Authorization: "Bearer t0ps3cret" } },
      secrets: ["t0ps3cret"],
    });
  });

  test("env lies over envFile, and numbers stay as written", () => {
    const server = {
      ...node,
      cwd: "sub",
      envFile: ".env",
      env: { B: "own", RATE: 1.5, ON: true, GONE: null },
    };
    const files = { ".env": '# keys\r\n  \r\n  # x=1\r\nexport A="x y"\r\nB=file\r\n', "sub/s.js": "" };
    const { spec, folder } = read(one(server), { files });
    expect(spec.env).toEqual({ A: "x y", B: "own", RATE: "1.5", ON: "true" });
    expect(spec.cwd).toBe(join(folder, "sub"));
  });

  test.for(["\n", "\r\n", "\r"])("an envFile's lines may end in %j", (end) => {
    const files = { ".env": ["# keys", "A=1", "B=2", ""].join(end) };
    expect(read(one({ ...node, envFile: ".env" }), { files }).spec.env).toEqual({ A: "1", B: "2" });
  });

  test.for(["app/.vscode/mcp.json", "app/.cursor/mcp.json", "app/.mcp.json"])(
    "%s runs in its project",
    (file) => {
      const { spec, folder } = read(one({ command: variable("workspaceFolder") }), { file });
      expect(spec).toMatchObject({ command: [join(folder, "app")], cwd: join(folder, "app") });
    },
  );

  test("in ~/.claude.json the nearest project wins, then the user's own, then any one project", () => {
    const servers = (command, ...names) => ({
      mcpServers: Object.fromEntries(names.map((name) => [name, { command }])),
    });
    const projects = {
      "/p/app": servers("app", "a"),
      "/p": servers("parent", "a"),
      "/q": servers("q", "a", "b", "c", "d"),
      "/r": servers("r", "d"),
    };
    const path = join(
      scratch({ "c.json": JSON.stringify({ ...servers("user", "a", "b"), projects }) }),
      "c.json",
    );
    const chosen = (name) => new HostConfig(path, "/p/app/src").server([name]).spec;
    expect(["a", "b", "c"].map(chosen)).toMatchObject([
      { command: ["app"], cwd: "/p/app" },
      { command: ["user"], cwd: "/p/app/src" },
      { command: ["q"], cwd: "/q" },
    ]);
    expect(new HostConfig(path, "/p/app/src").select()).toEqual(["a", "b"]);
    expect(() => chosen("d")).toThrow('in several projects: "/q", "/r"');
  });

  test("a broken neighbour does no harm", () => {
    const config = { mcpServers: { good: node, bad: { command: variable("ARGPROOF_UNSET") }, worse: 1 } };
    expect(read(config, { name: "good" }).spec.command).toEqual(["node", "s.js"]);
  });
});

test.for([
  ["SET", "value"],
  ["env:SET", "value"],
  ["SET:-other", "value"],
  ["ARGPROOF_UNSET:-a:-b", "a:-b"],
  ["ARGPROOF_UNSET:-", ""],
  ["EMPTY:-other", "other"],
  ["EMPTY", ""],
  ["TRICKY", `$&${variable("SET")}`],
  ["userHome", "/home/someone"],
  ["input:api-key", "typed"],
])("the variable %s is %j", ([inside, value]) => {
  const env = {
    SET: "value",
    EMPTY: "",
    TRICKY: `$&${variable("SET")}`,
    HOME: "/home/someone",
    ARGPROOF_INPUT_API_KEY: "typed",
  };
  expect(read(one({ command: "x", args: [variable(inside)] }), { env }).spec.command).toEqual(["x", value]);
});

const two = { mcpServers: { github: node, files: node } };

test.for([
  [two, undefined, 'lists 2 servers. Choose one with --server: "github", "files".'],
  [two, "githb", 'has no server "githb". Did you mean "github"?'],
  [two, "postgres", 'has no server "postgres". It has "github", "files".'],
  [{ theme: "dark" }, "a", "lists no MCP server"],
  [[], "a", "lists no MCP server"],
  ['{"mcpServers":\n{"a" {}}}', "a", "config.json:2:6: not valid JSON"],
  [
    one({ command: variable("ARGPROOF_UNSET") }),
    "only",
    "config.json:1:34: the environment variable ARGPROOF_UNSET is not set.",
  ],
  [one({ command: variable("constructor") }), "only", "constructor is not set"],
  [
    one({ command: variable("input:api-key") }),
    "only",
    "Give its value in the variable ARGPROOF_INPUT_API_KEY.",
  ],
  [one({ command: variable("command:pick") }), "only", "only the host can fill in"],
  [one({ type: "sse", url: "http://example.invalid/sse" }), "only", "the old HTTP+SSE transport"],
  [one({ type: "http", ...node }), "only", 'has no "url"'],
  [one({ url: "http://example.invalid", ...node }), "only", 'has "command" and "url"'],
  [one({ command: "node", args: "s.js" }), "only", '"args" must be a list'],
  [one({ ...node, env: ["A=1"] }), "only", '"env" must be an object'],
  [one({ ...node, envFile: "absent.env" }), "only", "absent.env: there is no such file"],
])("refusal %#", ([config, name, message]) => {
  expect(() => read(config, { name })).toThrow(message);
});

test("any config gives a spec of strings, or an InputError", () => {
  const word = fc.oneof(fc.string(), fc.string().map(variable), fc.constantFrom("stdio", "http", "~", "\0"));
  const value = fc.oneof(word, fc.array(word), fc.dictionary(word, word), fc.jsonValue({ maxDepth: 2 }));
  const keys = ["type", "command", "args", "env", "envFile", "cwd", "url", "headers"];
  const server = fc.record(Object.fromEntries(keys.map((key) => [key, value])), { requiredKeys: [] });
  const whole = fc.oneof(
    server.map(one),
    fc.dictionary(fc.constantFrom("mcp", "servers", "projects"), fc.jsonValue()),
  );
  const damaged = fc.tuple(whole, fc.nat(400), fc.nat(2)).map(([config, at, length]) => {
    const text = JSON.stringify(config);
    return text.slice(0, at) + text.slice(at + length);
  });
  const isSound = (text) => {
    try {
      const { command = [], url = "", env, headers } = read(text).spec;
      return [...command, url, ...Object.values({ ...env, ...headers })].every(
        (each) => typeof each === "string",
      );
    } catch (error) {
      return error instanceof InputError;
    }
  };
  fc.assert(fc.property(damaged, isSound), { seed: 1, numRuns: 500 });
});
