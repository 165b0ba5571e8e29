import { resolve } from "node:path";
import { parseEnv } from "node:util";
import type { Node } from "jsonc-parser";
import { InputError } from "../common/errors.js";
import { readText } from "../files/read.js";
import { nodeText } from "../json/text.js";
import type { ServerSpec } from "../mcp/server-spec.js";
import { type HostFile, membersOf } from "./host-file.js";
import { expandHome, type VariableScope, Variables } from "./host-variables.js";

const STDIO_TYPES = /^(stdio|local)$/i;
const HTTP_TYPES = /^(http|streamable-?http|remote)$/i;

/** Reads one server's settings, under the names that any host gives them. */
export class HostEntry {
  readonly variables: Variables;
  readonly #members: Map<string, Node>;

  constructor(
    private readonly file: HostFile,
    private readonly node: Node,
    private readonly scope: VariableScope,
  ) {
    this.#members = membersOf(node);
    this.variables = new Variables(scope);
  }

  spec(): ServerSpec {
    const command = this.#members.get("command");
    const url = ["httpUrl", "url", "serverUrl"].map((key) => this.#members.get(key)).find(Boolean);
    const transport = this.#transport();
    if (command && url && !transport)
      this.#fail(this.node, 'the server has "command" and "url". Add a "type".');
    if (command && transport !== "http") return this.#process(command);
    if (url && transport !== "stdio") return { url: this.#text(url, "url"), headers: this.#headers() };
    if (this.#members.has("settings"))
      this.#fail(this.node, "a Zed extension provides this server, so only Zed knows its command.");
    const needed = { stdio: '"command"', http: '"url"', any: '"command" or "url"' }[transport ?? "any"];
    return this.#fail(this.node, `the server has no ${needed}.`);
  }

  #transport(): "stdio" | "http" | undefined {
    const node = this.#members.get("type");
    if (node === undefined) return undefined;
    const type = this.#text(node, "type");
    if (STDIO_TYPES.test(type)) return "stdio";
    if (HTTP_TYPES.test(type)) return "http";
    const transport = type === "sse" ? "the old HTTP+SSE transport" : `the transport "${type}"`;
    return this.#fail(
      node,
      `this server uses ${transport}, and argproof speaks stdio and Streamable HTTP. If the server has a Streamable HTTP endpoint (often /mcp), give it with --url.`,
    );
  }

  #process(command: Node): ServerSpec {
    // Zed once kept "path", "args" and "env" inside "command". opencode's "command" is a list.
    const settings = new Map([...this.#members, ...membersOf(command)]);
    const start =
      command.type === "array" ? (command.children ?? []) : [membersOf(command).get("path") ?? command];
    const [args, cwd, envFile] = ["args", "cwd", "envFile"].map((key) => settings.get(key));
    if (args && args.type !== "array") this.#fail(args, '"args" must be a list, such as ["server.js"].');
    const words = [
      ...start.map((word) => this.#text(word, "command")),
      ...(args?.children ?? []).map((word) => this.#text(word, "args")),
    ];
    if (start.length === 0 || words[0]?.trim() === "") this.#fail(command, '"command" is empty.');
    const fromFile = envFile && readEnvFile(this.#path(envFile, "envFile"));
    return {
      command: words.map(expandHome),
      cwd: cwd ? this.#path(cwd, "cwd") : this.scope.workspace,
      env: { ...fromFile, ...this.#table("env", settings), ...this.#table("environment") },
    };
  }

  /** All but `headers` are Codex's. */
  #headers(): Record<string, string> {
    const headers = { ...this.#table("headers"), ...this.#table("http_headers") };
    for (const [header, variable] of Object.entries(this.#table("env_http_headers"))) {
      const value = this.variables.read(variable);
      if (value) headers[header] = value;
      else this.variables.unset.add(variable);
    }
    const bearer = this.#members.get("bearer_token_env_var");
    if (bearer === undefined) return headers;
    // People paste the token itself here, so the message doesn't repeat the name.
    const token =
      this.variables.read(this.#text(bearer, "bearer_token_env_var")) ||
      this.#fail(bearer, "the environment variable that it names is not set.");
    return { ...headers, Authorization: `Bearer ${token}` };
  }

  #table(key: string, settings = this.#members): Record<string, string> {
    const node = settings.get(key);
    if (node && node.type !== "object") this.#fail(node, `"${key}" must be an object of names and values.`);
    return Object.fromEntries(
      [...membersOf(node)].map(([name, value]) => [name, this.#text(value, `${key}.${name}`)]),
    );
  }

  #path(node: Node, key: string): string {
    return resolve(this.scope.workspace, expandHome(this.#text(node, key)));
  }

  #text(node: Node, key: string): string {
    // People leave the quotes off a port or a flag. It is passed on as it was written.
    if (node.type === "number" || node.type === "boolean") return nodeText(node, this.file.text);
    if (node.type !== "string") this.#fail(node, `expected text in "${key}", and found ${node.type}.`);
    const text = this.variables.expand(node.value, key, (problem) => this.#fail(node, problem));
    if (text.includes("\0")) this.#fail(node, `"${key}" contains a NUL character.`);
    return text;
  }

  #fail(node: Node, problem: string): never {
    throw new InputError(`${this.file.positionOf(node)}: ${problem}`);
  }
}

function readEnvFile(path: string): object {
  const text = readText(path, 1).replace(/\r\n?/g, "\n");
  // Node 20 takes a line of spaces, or an indented comment, for part of the next name.
  return parseEnv(text.replace(/^[ \t]+(?=#|$)/gm, ""));
}
