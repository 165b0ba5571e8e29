import { parse } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { InputError } from "../common/errors.js";
import { parseJsonTree } from "../files/json.js";
import { readText } from "../files/read.js";
import { isObject, isTooDeep, type Json, type JsonObject } from "../json/value.js";
import type { ListedTool } from "../mcp/server-spec.js";

const MAX_MEGABYTES = 64;
/** Well past the depth at which one schema is refused, so that such a tool doesn't stop the others. */
const MAX_LEVELS = 1000;

const EXPECTED =
  'Expected a tools/list result ({"tools": […]}), its whole JSON-RPC reply, an array of tools, or one JSON Schema.';
const JSON_TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
/** Where the providers' own tool formats keep the schema. */
const FOREIGN_KEYS = ["input_schema", "parameters", "function"];

/** The tools of a `--tools` file. A bare schema becomes one tool, named after the file. */
export function readToolList(path: string): ListedTool[] {
  const content = parseContent(path, readText(path, MAX_MEGABYTES));
  if (isTooDeep(content, MAX_LEVELS)) throw new InputError(`${path} is nested too deeply to read.`);
  const entries = entriesOf(path, content);
  if (entries.length === 0) throw new InputError(`${path} lists no tools.`);
  return entries.map((entry, index) => toTool(entry, `${path}: entry ${index + 1}`));
}

function parseContent(path: string, text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    // Several times slower, but it takes comments and names the line of a mistake.
    return structuredClone(getNodeValue(parseJsonTree(path, text)));
  }
}

function entriesOf(path: string, content: Json): Json[] {
  if (Array.isArray(content)) return content;
  if (isObject(content)) {
    const { tools } = isObject(content.result) ? content.result : content;
    if (Array.isArray(tools)) return tools;
    if ("inputSchema" in content) return [content];
    if (isSchema(content)) return [{ name: nameAfter(path), inputSchema: content }];
    if ("jsonrpc" in content && "error" in content)
      throw new InputError(`${path} contains a JSON-RPC error, not tools. ${EXPECTED}`);
    if ("mcpServers" in content)
      throw new InputError(`${path} is a host's config: pass it with --config. ${EXPECTED}`);
  }
  throw new InputError(`${path} is not a tool list. ${EXPECTED}`);
}

/** `$schema` proves nothing, and neither does any `type`: config files have those too. */
function isSchema(content: JsonObject): boolean {
  const hasType = [content.type].flat().some((type) => JSON_TYPES.includes(type as string));
  return hasType || ["properties", "anyOf", "oneOf", "allOf", "$ref"].some((keyword) => keyword in content);
}

/** A name that passes every rule, because the user did not choose it. */
function nameAfter(path: string): string {
  return /^[A-Za-z][\w-]{0,63}/.exec(parse(path).name)?.[0] ?? "schema";
}

function toTool(entry: Json, place: string): ListedTool {
  if (!isObject(entry)) throw new InputError(`${place} is not a tool. ${EXPECTED}`);
  const { name, description, inputSchema, annotations, _meta } = entry;
  const foreignKey = inputSchema === undefined && FOREIGN_KEYS.find((key) => key in entry);
  if (foreignKey) throw new InputError(`${place} has "${foreignKey}" where an MCP tool has "inputSchema".`);
  if (typeof name !== "string") throw new InputError(`${place} has no "name". ${EXPECTED}`);
  return {
    name,
    description: typeof description === "string" ? description : undefined,
    inputSchema: inputSchema ?? null,
    annotations: isObject(annotations) ? annotations : undefined,
    _meta: isObject(_meta) ? _meta : undefined,
  };
}
