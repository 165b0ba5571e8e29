// The MCP configs of Claude Desktop, Claude Code, Cursor, VS Code, Codex, Gemini CLI, Zed and opencode.
import { dirname, resolve } from "node:path";
import { findNodeAtLocation, type JSONPath, type Node } from "jsonc-parser";
import { InputError } from "../common/errors.js";
import { globPattern } from "../common/glob.js";
import { didYouMean } from "../json/nearest.js";
import type { ServerSpec } from "../mcp/server-spec.js";
import { HostEntry } from "./host-entry.js";
import { type HostFile, membersOf, readHostFile, workspaceOf } from "./host-file.js";
import { expandHome, type VariableSyntax } from "./host-variables.js";

export interface HostServer {
  name: string;
  spec: ServerSpec;
  /** Values that came from variables, and are to be masked. */
  secrets: string[];
  /** Variables that are not set, where the host would carry on without them. */
  unset: string[];
}

interface Entry {
  node: Node;
  syntax: VariableSyntax;
  /** The project that ~/.claude.json keeps it under. */
  project?: string;
}

const MOST_NAMES_SHOWN = 20;

const SECTIONS: [JSONPath, VariableSyntax][] = [
  [["mcpServers"], "braces"], // Claude, Cursor and Gemini CLI
  [["servers"], "braces"], // VS Code's mcp.json
  [["mcp", "servers"], "braces"], // its settings.json, in both spellings
  [["mcp.servers"], "braces"],
  [["settings", "mcp", "servers"], "braces"], // a .code-workspace
  [["mcp_servers"], "none"], // Codex
  [["context_servers"], "none"], // Zed
];
const GEMINI_KEYS = ["httpUrl", "trust", "includeTools", "excludeTools"];
const GEMINI_FILE = /(gemini[^\\/]*|settings\.json)$|[\\/]\.gemini[\\/]/i;

/** A host's config. An entry is read only when it is asked for, since others may be broken. */
export class HostConfig {
  readonly #file: HostFile;
  readonly #cwd: string;
  /** Each name's candidates. There are several only where other projects of ~/.claude.json share a name. */
  readonly #entries = new Map<string, Entry[]>();
  /** The names that lists outside the entries switch off. */
  readonly #switchedOff = new Set<string>();

  constructor(path: string, cwd: string) {
    this.#file = readHostFile(path, resolve(cwd, expandHome(path)));
    this.#cwd = cwd;
    this.#readSections();
    this.#readProjects();
    if (this.#entries.size > 0) return;
    throw new InputError(
      `${path} lists no MCP server under "mcpServers", "servers", "mcp", "mcp_servers" or "context_servers".`,
    );
  }

  /** The names that match, in the file's order. Another project's server has to be named exactly. */
  select(globs: string[] = []): string[] {
    const names = [...this.#entries.keys()];
    const here = names.filter((name) => this.#entries.get(name)?.some((entry) => this.#isHere(entry)));
    const candidates = here.length > 0 ? here : names;
    const matching = (glob: string) => {
      const pattern = globPattern(glob);
      const found = this.#entries.has(glob) ? [glob] : candidates.filter((name) => pattern.test(name));
      if (found.length > 0) return found;
      const offer = didYouMean(glob, names) || ` It has ${listed(names)}.`;
      throw new InputError(`${this.#file.path} has no server "${glob}".${offer}`);
    };
    const chosen = new Set(globs.length > 0 ? globs.flatMap(matching) : candidates);
    return names.filter((name) => chosen.has(name));
  }

  isDisabled(name: string): boolean {
    const members = membersOf(this.#entries.get(name)?.[0]?.node);
    // In doubt, as with "enabled": "no", a server stays off.
    const differs = (key: string, usual: string) =>
      members.has(key) && String(members.get(key)?.value).trim().toLowerCase() !== usual;
    return differs("disabled", "false") || differs("enabled", "true") || this.#switchedOff.has(name);
  }

  /** The one server that the globs select. */
  server(globs?: string[]): HostServer {
    const { path, location, root } = this.#file;
    const names = this.select(globs);
    const [name = ""] = names;
    if (names.length > 1)
      throw new InputError(
        `${path} lists ${names.length} servers. Choose one with --server: ${listed(names)}.`,
      );
    const [entry, ...others] = this.#entries.get(name) as [Entry, ...Entry[]];
    if (others.length > 0) {
      const projects = listed([entry, ...others].map(({ project = "" }) => project));
      throw new InputError(
        `${path} has a server "${name}" in several projects: ${projects}. Run argproof in the one you mean.`,
      );
    }
    if (this.isDisabled(name))
      throw new InputError(`${path} disables the server "${name}", so it is not started.`);
    const reader = new HostEntry(this.#file, entry.node, {
      syntax: entry.syntax,
      workspace: entry.project ?? workspaceOf(this.#file, this.#cwd),
      folder: dirname(location),
      inputDefaults: inputDefaults(root),
    });
    const { variables } = reader;
    return { name, spec: reader.spec(), secrets: variables.secrets, unset: [...variables.unset] };
  }

  #readSections(): void {
    const { root, location } = this.#file;
    const at = (...path: JSONPath) => findNodeAtLocation(root, path);
    const isGemini =
      GEMINI_FILE.test(location) ||
      [...membersOf(at("mcpServers")).values()].some((node) =>
        GEMINI_KEYS.some((key) => membersOf(node).has(key)),
      );
    for (const [section, usual] of SECTIONS) {
      const syntax = section[0] === "mcpServers" && isGemini ? "gemini" : usual;
      for (const [name, node] of membersOf(at(...section)))
        this.#entries.set(name, [{ node, syntax: isOpencodeEntry(node) ? "opencode" : syntax }]);
    }
    // opencode keeps its servers right under "mcp", where other hosts keep settings.
    for (const [name, node] of membersOf(at("mcp"))) {
      const isServer =
        name !== "servers" && ["type", "command", "url"].some((key) => membersOf(node).has(key));
      if (isServer) this.#entries.set(name, [{ node, syntax: "opencode" }]);
    }
    const [allowed, excluded] = [textsOf(at("mcp", "allowed")), textsOf(at("mcp", "excluded"))];
    for (const name of this.#entries.keys()) {
      if (excluded.includes(name) || (allowed.length > 0 && !allowed.includes(name)))
        this.#switchedOff.add(name);
    }
  }

  /** As in Claude Code, the current project's server hides the user's own. */
  #readProjects(): void {
    // The outermost first, so that the nearest project wins.
    const projects = [...membersOf(membersOf(this.#file.root).get("projects"))];
    for (const [project, node] of projects.sort(([a], [b]) => a.length - b.length)) {
      const settings = membersOf(node);
      const isCurrent = isInFolder(this.#cwd, project);
      if (isCurrent)
        for (const name of textsOf(settings.get("disabledMcpServers"))) this.#switchedOff.add(name);
      for (const [name, node] of membersOf(settings.get("mcpServers"))) {
        const entry: Entry = { node, syntax: "braces", project };
        const earlier = this.#entries.get(name) ?? [];
        if (isCurrent) this.#entries.set(name, [entry]);
        else if (!earlier.some((each) => this.#isHere(each))) this.#entries.set(name, [...earlier, entry]);
      }
    }
  }

  #isHere({ project }: Entry): boolean {
    return project === undefined || isInFolder(this.#cwd, project);
  }
}

function isOpencodeEntry(node: Node): boolean {
  const members = membersOf(node);
  return members.get("command")?.type === "array" || members.get("type")?.value === "remote";
}

function textsOf(list: Node | undefined): string[] {
  return list?.children?.map(({ value }) => value) ?? [];
}

function inputDefaults(root: Node): Map<string, string> {
  const lists = [["inputs"], ["mcp", "inputs"], ["mcp.inputs"], ["settings", "mcp", "inputs"]];
  const inputs = lists.flatMap((path) => findNodeAtLocation(root, path)?.children ?? []).map(membersOf);
  return new Map(
    inputs.flatMap((input) => {
      const fallback = input.get("default")?.value;
      return fallback === undefined ? [] : [[input.get("id")?.value, String(fallback)]];
    }),
  );
}

function isInFolder(path: string, folder: string): boolean {
  return resolve(path) === resolve(folder) || (dirname(path) !== path && isInFolder(dirname(path), folder));
}

function listed(names: string[]): string {
  const shown = names.slice(0, MOST_NAMES_SHOWN).map((name) => JSON.stringify(name));
  return shown.join(", ") + (names.length > shown.length ? ", …" : "");
}
