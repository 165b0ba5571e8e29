// biome-ignore-all lint/suspicious/noTemplateCurlyInString: hosts' variables are written so
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { HostConfig } from "../../src/inputs/host-config.ts";
import { scratch } from "../support/cli.js";

beforeEach(() => {
  vi.stubEnv("MY_TOKEN", "t0ps3cret");
  vi.stubEnv("REGION", "eu");
});
afterEach(() => vi.unstubAllEnvs());

function open(file, config, files) {
  const folder = scratch({ [file]: typeof config === "string" ? config : JSON.stringify(config), ...files });
  const hostConfig = new HostConfig(file, folder);
  const disabled = hostConfig.select().filter((name) => hostConfig.isDisabled(name));
  return { folder, hostConfig, disabled, server: (name) => hostConfig.server([name]) };
}

describe("Codex", () => {
  const config = `model = "o"\nbig = 9007199254740993
[mcp_servers.local]\ncommand = "node"\nargs = ['s.js', "\${REGION}"]\n[mcp_servers.local.env]\nA = "$REGION"
[mcp_servers."far away"]\nurl = "https://example.invalid/mcp"\nbearer_token_env_var = "MY_TOKEN"
http_headers = { X-Team = "a" }\nenv_http_headers = { X-Region = "REGION", X-Gone = "ARGPROOF_UNSET" }
[mcp_servers.off]\ncommand = "x"\nenabled = false\n[mcp_servers.bad]\ncommand = "x"\nargs = "s.js"`;

  test.for(["\n", "\r\n"])("TOML with %j, in which nothing is expanded", (end) => {
    const { server, disabled, folder } = open("app/.codex/config.toml", config.replaceAll("\n", end));
    expect(server("local").spec).toEqual({
      command: ["node", "s.js", "${REGION}"],
      cwd: join(folder, "app"),
      env: { A: "$REGION" },
    });
    expect(server("far away").spec.headers).toEqual({
      "X-Team": "a",
      "X-Region": "eu",
      Authorization: "Bearer t0ps3cret",
    });
    expect(disabled).toEqual(["off"]);
    expect(() => server("off")).toThrow('disables the server "off"');
    expect(() => server("bad")).toThrow('config.toml, at mcp_servers.bad.args: "args" must be a list');
  });

  test("a mistake is given by its line, and the line is not quoted", () => {
    expect(() => open("c.toml", "[mcp_servers.a]\nenv = { KEY = hunter2 }")).toThrow(
      /^c\.toml:2:\d+: not valid TOML \([\w ]+\)\.$/,
    );
  });
});

describe("Gemini CLI", () => {
  const entry = {
    command: "sh",
    args: ["$REGION-${REGION}", "$1 $line"],
    env: { A: "$MY_TOKEN", B: "$ARGPROOF_UNSET" },
  };

  test.for([
    [".gemini/settings.json", {}],
    ["copy.json", { web: { httpUrl: "https://example.invalid/mcp" } }],
  ])("%s has $NAME expanded", ([file, others]) => {
    expect(open(file, { mcpServers: { a: entry, ...others } }).server("a")).toMatchObject({
      spec: { command: ["sh", "eu-eu", "$1 $line"], env: { A: "t0ps3cret", B: "" } },
      secrets: ["t0ps3cret"],
      unset: ["line", "ARGPROOF_UNSET"],
    });
  });

  test("Claude's file does not", () => {
    expect(open(".mcp.json", { mcpServers: { a: entry } }).server("a").spec.env.A).toBe("$MY_TOKEN");
  });

  test("httpUrl comes before url, and mcp.allowed and mcp.excluded switch servers off", () => {
    const web = { httpUrl: "https://example.invalid/mcp", url: "https://example.invalid/sse" };
    const mcp = { allowed: ["web", "b"], excluded: ["b"] };
    const { server, disabled } = open("settings.json", { mcp, mcpServers: { web, b: entry, c: entry } });
    expect([server("web").spec.url, disabled]).toEqual(["https://example.invalid/mcp", ["b", "c"]]);
  });
});

test("Zed, in today's form and the earlier one", () => {
  const settings = { args: ["s.js"], env: { A: "${REGION}" } };
  const { server, disabled } = open(".zed/settings.json", {
    context_servers: {
      flat: { source: "custom", command: "node", ...settings },
      nested: { command: { path: "node", ...settings }, settings: {} },
      off: { command: "node", enabled: false },
      extension: { source: "extension", settings: {} },
    },
  });
  for (const name of ["flat", "nested"])
    expect(server(name).spec).toMatchObject({ command: ["node", "s.js"], env: { A: "${REGION}" } });
  expect(disabled).toEqual(["off"]);
  expect(() => server("extension")).toThrow("a Zed extension provides this server");
});

test.for([(servers) => servers, (servers) => ({ servers, timeout: { startup: 1 } })])(
  "opencode, layout %#",
  (layout) => {
    const mcp = layout({
      local: {
        type: "local",
        command: ["node", "s.js"],
        environment: { A: "{env:REGION}", B: "{env:ARGPROOF_UNSET}" },
      },
      web: { type: "remote", url: "https://example.invalid/mcp", headers: { "X-Key": "{file:./key}" } },
      off: { type: "local", command: ["x"], enabled: false },
    });
    const { server, disabled, folder } = open("app/opencode.jsonc", { mcp }, { "app/key": "fr0m-a-file\n" });
    expect(server("local").spec).toEqual({
      command: ["node", "s.js"],
      cwd: join(folder, "app"),
      env: { A: "eu", B: "" },
    });
    expect(server("web")).toMatchObject({
      spec: { headers: { "X-Key": "fr0m-a-file" } },
      secrets: ["fr0m-a-file"],
    });
    expect(disabled).toEqual(["off"]);
  },
);

test("VS Code takes an input's default, and an unset variable as empty", () => {
  const { server } = open("mcp.json", {
    inputs: [{ id: "zone", type: "promptString", default: "north" }],
    servers: { a: { command: "x", args: ["${input:zone}", "${env:ARGPROOF_UNSET}"] } },
  });
  expect(server("a")).toMatchObject({ spec: { command: ["x", "north", ""] }, unset: ["ARGPROOF_UNSET"] });
  vi.stubEnv("ARGPROOF_INPUT_ZONE", "south");
  expect(server("a").spec.command[1]).toBe("south");
});

test("globs select in the file's order, and each must match", () => {
  const mcpServers = { "git-b": {}, files: {}, "git-a": {}, "git-*": {} };
  const { hostConfig } = open("c.json", { mcpServers });
  expect(hostConfig.select(["files", "git-?"])).toEqual(["git-b", "files", "git-a", "git-*"]);
  expect(hostConfig.select(["git-*"])).toEqual(["git-*"]);
  expect(() => hostConfig.select(["files", "db*"])).toThrow('has no server "db*"');
});

test("an entry is off unless its switch plainly says on", () => {
  const switches = [
    { enabled: "no" },
    { enabled: 0 },
    { disabled: "yes" },
    { enabled: "True" },
    { disabled: false },
    {},
  ];
  expect(open("c.json", { mcpServers: { ...switches } }).disabled).toEqual(["0", "1", "2"]);
});
