import { basename, dirname } from "node:path";
import { getNodePath, type Node } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { InputError } from "../common/errors.js";
import { parseJsonTree } from "../files/json.js";
import { positionIn, readText } from "../files/read.js";
import { expandHome } from "./host-variables.js";

const MAX_MEGABYTES = 64;

/** A host's config as a JSON tree, whether it was written in JSON or TOML. */
export interface HostFile {
  /** As the user named it. */
  path: string;
  /** The absolute path. */
  location: string;
  /** The JSON that the tree's offsets refer to. */
  text: string;
  root: Node;
  /** Where a node is, for a message. */
  positionOf(node: Node): string;
}

export function readHostFile(path: string, location: string): HostFile {
  const written = readText(location, MAX_MEGABYTES);
  const isToml = /\.toml$/i.test(path) || /^[ \t]*\[mcp_servers\b/m.test(written);
  const text = isToml ? tomlAsJson(path, written) : written;
  const positionOf = (node: Node) =>
    isToml ? `${path}, at ${getNodePath(node).join(".")}` : positionIn(path, text, node.offset);
  return { path, location, text, root: parseJsonTree(path, text), positionOf };
}

function tomlAsJson(path: string, text: string): string {
  try {
    const settings = parseToml(text, { integersAsBigInt: "asNeeded" });
    return JSON.stringify(settings, (_, value) => (typeof value === "bigint" ? String(value) : value));
  } catch (error) {
    if (!(error instanceof TomlError)) throw new InputError(`${path} is nested too deeply to read.`);
    // The rest of the message quotes the file, which may contain secrets.
    const cause = error.message.replace(/^Invalid TOML document: |\n.*/gs, "");
    throw new InputError(`${path}:${error.line}:${error.column}: not valid TOML (${cause}).`);
  }
}

/** An object's members, but for those that are null. As in `JSON.parse`, the last of two equal keys wins. */
export function membersOf(node: Node | undefined): Map<string, Node> {
  const properties = node?.type === "object" ? (node.children ?? []) : [];
  const members = new Map(properties.map(({ children = [] }) => [children[0]?.value, children[1] as Node]));
  return new Map([...members].filter(([, value]) => value.type !== "null"));
}

/** The folder that the host would have open. A user-wide config serves whichever one is current. */
export function workspaceOf({ location }: HostFile, cwd: string): string {
  const folder = dirname(location);
  if (/^\.(vscode|cursor|gemini|codex|zed|opencode)$/.test(basename(folder)))
    return dirname(folder) === expandHome("~") ? cwd : dirname(folder);
  const isUserWide = /\.config[\\/]opencode$/.test(folder);
  return /^\.mcp\.json$|^opencode\.jsonc?$|\.code-workspace$/.test(basename(location)) && !isUserWide
    ? folder
    : cwd;
}
