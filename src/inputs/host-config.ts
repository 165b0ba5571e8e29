// The MCP configs of Claude Desktop, Claude Code, Cursor and VS Code.
import { basename, dirname, resolve } from "node:path";
import { parseEnv } from "node:util";
import { findNodeAtLocation, type JSONPath, type Node } from "jsonc-parser";
import { InputError } from "../common/errors.js";
import { parseJsonTree } from "../files/json.js";
import { placeIn, readText } from "../files/read.js";
import { didYouMean } from "../json/nearest.js";
import { nodeText } from "../json/text.js";
import type { ServerSpec } from "../mcp/server-spec.js";
import { expandHome, expandVariables, type Surroundings } from "./host-variables.js";

export interface HostServer {
  spec: ServerSpec;
  /** Values to mask: answers to the host's prompts, and variables whose names suggest a secret. */
  secrets: string[];
}

interface ConfigFile {
  path: string;
  text: string;
  root: Node;
}

interface Entry {
  node: Node;
  /** The project that ~/.claude.json keeps it under. */
  project?: string;
}

const MAX_MEGABYTES = 64;
const MOST_NAMES_SHOWN = 20;
/** Claude and Cursor; VS Code's mcp.json; its settings.json, in both spellings; a .code-workspace. */
const SECTIONS: JSONPath[] = [
  ["mcpServers"],
  ["servers"],
  ["mcp", "servers"],
  ["mcp.servers"],
  ["settings", "mcp", "servers"],
];

export function readHostConfig(path: string, name: string | undefined, cwd: string): HostServer {
  const location = resolve(cwd, expandHome(path));
  const text = readText(location, MAX_MEGABYTES);
  const file = { path, text, root: parseJsonTree(path, text) };
  const { node, project } = chooseServer(file, name, cwd);
  const surroundings: Surroundings = { workspace: project ?? workspaceOf(location, cwd), secrets: [] };
  return { spec: new ServerEntry(file, node, surroundings).spec(), secrets: surroundings.secrets };
}

/** As in `JSON.parse`, the last of two equal keys wins. */
function membersOf(node: Node | undefined): Map<string, Node> {
  const properties = node?.type === "object" ? (node.children ?? []) : [];
  return new Map(properties.map(({ children = [] }) => [children[0]?.value, children[1] as Node]));
}

function chooseServer(file: ConfigFile, name: string | undefined, cwd: string): Entry {
  const servers = serversIn(file, cwd);
  const names = [...servers.keys()];
  if (names.length === 0) {
    throw new InputError(`${file.path} lists no MCP server under "mcpServers", "servers" or "mcp.servers".`);
  }
  const chosen = name ?? (names.length === 1 ? names[0] : undefined);
  const [entry, ...others] = (chosen !== undefined && servers.get(chosen)) || [];
  if (entry && others.length === 0) return entry;
  if (entry) {
    const projects = listed([entry, ...others].map(({ project = "" }) => project));
    throw new InputError(
      `${file.path} has a server "${chosen}" in several projects: ${projects}. Run argproof in the one you mean.`,
    );
  }
  throw new InputError(
    name === undefined
      ? `${file.path} lists ${names.length} servers. Choose one with --server: ${listed(names)}.`
      : `${file.path} has no server "${name}".${didYouMean(name, names) || ` It has ${listed(names)}.`}`,
  );
}

/** Each name's candidates. As in Claude Code, the current project's server hides the user's own. */
function serversIn({ root }: ConfigFile, cwd: string): Map<string, Entry[]> {
  const servers = new Map<string, Entry[]>();
  for (const section of SECTIONS) {
    for (const [name, node] of membersOf(findNodeAtLocation(root, section))) servers.set(name, [{ node }]);
  }
  // The outermost first, so that the nearest project wins.
  const projects = [...membersOf(membersOf(root).get("projects"))].sort(([a], [b]) => a.length - b.length);
  const settled = new Set(servers.keys());
  for (const [project, settings] of projects) {
    for (const [name, node] of membersOf(membersOf(settings).get("mcpServers"))) {
      if (isWithin(cwd, project)) {
        servers.set(name, [{ node, project }]);
        settled.add(name);
      } else if (!settled.has(name)) servers.set(name, [...(servers.get(name) ?? []), { node, project }]);
    }
  }
  return servers;
}

function isWithin(path: string, folder: string): boolean {
  return resolve(path) === resolve(folder) || (dirname(path) !== path && isWithin(dirname(path), folder));
}

function listed(names: string[]): string {
  const shown = names.slice(0, MOST_NAMES_SHOWN).map((name) => JSON.stringify(name));
  return shown.join(", ") + (names.length > shown.length ? ", …" : "");
}

/** The folder that the host would have open. A user-wide config serves whichever one is current. */
function workspaceOf(location: string, cwd: string): string {
  const folder = dirname(location);
  if (/^\.mcp\.json$|\.code-workspace$/.test(basename(location))) return folder;
  const isInProject = /^\.(vscode|cursor)$/.test(basename(folder)) && dirname(folder) !== expandHome("~");
  return isInProject ? dirname(folder) : cwd;
}

function readEnvFile(path: string): object {
  const text = readText(path, 1).replace(/\r\n?/g, "\n");
  // Node 20 takes a line of spaces, or an indented comment, for part of the next name.
  return parseEnv(text.replace(/^[ \t]+(?=#|$)/gm, ""));
}

/** Reads one server's settings. Other servers in the file may be broken, or need variables that are unset. */
class ServerEntry {
  readonly #members: Map<string, Node>;

  constructor(
    private readonly file: ConfigFile,
    private readonly node: Node,
    private readonly surroundings: Surroundings,
  ) {
    this.#members = membersOf(node);
  }

  spec(): ServerSpec {
    const [command, url] = [this.#member("command"), this.#member("url") ?? this.#member("serverUrl")];
    const typeNode = this.#member("type");
    const type = typeNode && this.#text(typeNode, "type");
    if (typeNode && !/^(stdio|http|streamable-?http)$/i.test(type ?? "")) {
      const transport = type === "sse" ? "the old HTTP+SSE transport" : `the transport "${type}"`;
      this.#fail(
        typeNode,
        `this server uses ${transport}, and argproof speaks stdio and Streamable HTTP. If the server has a Streamable HTTP endpoint (often /mcp), give it with --url.`,
      );
    }
    if (command && url && !type) this.#fail(this.node, 'the server has "command" and "url". Add a "type".');
    if (command && (!type || type === "stdio")) return this.#process(command);
    if (url && type !== "stdio") return { url: this.#text(url, "url"), headers: this.#table("headers") };
    const needed = type === undefined ? '"command" or "url"' : type === "stdio" ? '"command"' : '"url"';
    return this.#fail(this.node, `the server has no ${needed}.`);
  }

  #process(command: Node): ServerSpec {
    const [args, cwd, envFile] = ["args", "cwd", "envFile"].map((key) => this.#member(key));
    if (args && args.type !== "array") this.#fail(args, '"args" must be a list, such as ["server.js"].');
    const program = this.#text(command, "command");
    if (program.trim() === "") this.#fail(command, '"command" is empty.');
    const words = [program, ...(args?.children ?? []).map((arg) => this.#text(arg, "args"))];
    const fromFile = envFile && readEnvFile(this.#path(envFile, "envFile"));
    return {
      command: words.map(expandHome),
      cwd: cwd ? this.#path(cwd, "cwd") : this.surroundings.workspace,
      env: { ...fromFile, ...this.#table("env") },
    };
  }

  #member(key: string): Node | undefined {
    const node = this.#members.get(key);
    return node?.type === "null" ? undefined : node;
  }

  #table(key: string): Record<string, string> {
    const node = this.#member(key);
    if (node && node.type !== "object") this.#fail(node, `"${key}" must be an object of names and values.`);
    const members = [...membersOf(node)].filter(([, value]) => value.type !== "null");
    return Object.fromEntries(members.map(([name, value]) => [name, this.#text(value, `${key}.${name}`)]));
  }

  #path(node: Node, key: string): string {
    return resolve(this.surroundings.workspace, expandHome(this.#text(node, key)));
  }

  #text(node: Node, key: string): string {
    // People leave the quotes off a port or a flag. It is passed on as it was written.
    if (node.type === "number" || node.type === "boolean") return nodeText(node, this.file.text);
    if (node.type !== "string") this.#fail(node, `expected text in "${key}", and found ${node.type}.`);
    if (node.value.includes("\0")) this.#fail(node, `"${key}" contains a NUL character.`);
    return expandVariables(node.value, this.surroundings, (problem) => this.#fail(node, problem));
  }

  #fail(node: Node, problem: string): never {
    throw new InputError(`${placeIn(this.file.path, this.file.text, node.offset)}: ${problem}`);
  }
}
