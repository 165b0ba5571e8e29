import { InputError } from "../common/errors.js";
import { didYouMean } from "../json/nearest.js";
import { valueAt } from "../json/pointer.js";
import { isObject, isTooDeep, type Json, MAX_DEPTH, sameValue } from "../json/value.js";
import { StartError } from "../mcp/client.js";
import type { ListedTool } from "../mcp/server-spec.js";
import { policyFaults } from "../policy/faults.js";
import type { AuditedTool } from "../rules/rule.js";
import type { Notice, Tool } from "../run/types.js";
import { schemaFaults } from "../schema/faults.js";
import { Reference } from "../schema/reference.js";
import type { Schema } from "../schema/types.js";
import { mapSchema, walkSchema } from "../schema/walk.js";
import type { Session } from "../server/session.js";
import { POLICY_META } from "../tool/audit-hook.js";
import { notice } from "../wording/wording.js";

export interface Target extends AuditedTool {
  listed: ListedTool;
}

export function prepareTool(tool: Tool): AuditedTool {
  const faults = schemaFaults(tool.inputSchema);
  return {
    tool,
    faults,
    reference: faults.length === 0 ? new Reference(tool.inputSchema as Schema) : undefined,
  };
}

export function targetOf(listed: ListedTool): Target {
  const { name, description, inputSchema, _meta } = listed;
  const policy = _meta?.[POLICY_META];
  const target = { ...prepareTool({ name, description, mode: "skipped", inputSchema }), listed };
  if (policyFaults(policy).length === 0) target.tool.policy = policy as Tool["policy"];
  if (target.faults.length > 0 && isTooDeep(inputSchema)) {
    target.tool.inputSchema = { $comment: `Left out: it nests deeper than ${MAX_DEPTH} levels.` };
    target.listed = { ...listed, inputSchema: target.tool.inputSchema };
  }
  return target;
}

export function addNotice(
  tool: Pick<Tool, "notices" | "inconclusive">,
  added: Notice,
  { inconclusive = false } = {},
): void {
  tool.notices ??= [];
  if (!tool.notices.some(({ reason }) => reason === added.reason)) tool.notices.push(added);
  if (inconclusive) tool.inconclusive = true;
}

/** Matches names against `*` and `?` globs. One that matches no tool is a typo, and must not pass unseen. */
export function matcher(flag: string, globs: string[], names: string[]): (name: string) => boolean {
  const patterns = globs.map((glob) => {
    const source = glob
      .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
      .replace(/\*+/g, ".*")
      .replaceAll("?", ".");
    const pattern = new RegExp(`^${source}$`, "su");
    if (names.some((name) => pattern.test(name))) return pattern;
    throw new InputError(`${flag} ${glob} matches no tool.${didYouMean(glob, names)}`);
  });
  return (name) => patterns.some((pattern) => pattern.test(name));
}

/** Lists the tools again, and says whether the server still runs. */
export async function relist(
  session: Session,
  targets: Iterable<Target>,
  onNotice?: (notice: Notice) => void,
): Promise<boolean> {
  try {
    const { tools } = await session.client.listTools();
    const again = new Map(tools.reverse().map((tool) => [tool.name, tool]));
    for (const target of targets) compareListings(target, again.get(target.tool.name));
    for (const { name } of session.listing.tools) again.delete(name);
    if (again.size > 0) onNotice?.(notice("tools-added", { tools: [...again.keys()].reverse().join(", ") }));
    return true;
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    return (await session.ending()) === undefined;
  }
}

/** A second listing shows the defaults that are made anew each time, and a tool that has changed. */
function compareListings({ tool, reference }: Target, again: ListedTool | undefined): void {
  if (reference === undefined || sameValue(tool.inputSchema, again?.inputSchema)) return;
  if (
    again === undefined ||
    isTooDeep(again.inputSchema) ||
    !sameValue(withoutDefaults(tool.inputSchema), withoutDefaults(again.inputSchema))
  ) {
    addNotice(tool, notice("tool-changed"), { inconclusive: true });
    return;
  }
  const dynamic = new Set(tool.dynamicDefaults);
  walkSchema(tool.inputSchema, (node, at) => {
    if (!sameValue(node.default, valueAt(again.inputSchema, `${at}/default`))) dynamic.add(`${at}/default`);
  });
  tool.dynamicDefaults = [...dynamic];
}

function withoutDefaults(schema: Json): Json {
  return isObject(schema) ? (mapSchema(schema, ({ default: _, ...rest }) => rest) as Json) : schema;
}
