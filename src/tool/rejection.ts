// Why arguments were rejected, said so that a model can repair its call at once.
import { nearestName } from "../json/nearest.js";
import { lastKey, splitPointer, toPointer, valueAt } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { isObject, type Json, jsonType } from "../json/value.js";
import type { Corrected } from "../policy/correct.js";
import { fieldAt } from "../schema/fields.js";
import type { SchemaIssue } from "../schema/issues.js";
import { membersOf, type Shape, type Shapes, typesOf } from "../schema/shapes.js";
import { formatMessage } from "./formats.js";
import type { Issue, StandardIssue } from "./types.js";

/** More than any call that a model meant has. */
export const MAX_ISSUES = 200;
const LONGEST_PATH = 200;

const UNKNOWN_KEY_KEYWORD = "additionalProperties";

/** The corrector's and the validator's complaints about `corrected`, each with what the field takes. */
export function describeIssues(shapes: Shapes, corrected: Corrected, found: SchemaIssue[]): Issue[] {
  const { value, changes, unknownKeys } = corrected;
  const unknown = new Set(unknownKeys.slice(0, MAX_ISSUES).map(({ path }) => path));
  for (const { path, keyword } of found) if (keyword === UNKNOWN_KEY_KEYWORD) unknown.add(path);
  const ofWrongType = new Set(found.flatMap(({ path, keyword }) => (keyword === "type" ? path : [])));
  const others = withoutFollowOnIssues(shapes, value, found).filter(
    ({ path, keyword }) => !unknown.has(path) && (keyword === "type" || !ofWrongType.has(path)),
  );
  const omitted = new Map(
    changes.flatMap(({ path, kind, before }) => (kind === "dropped" ? [[path, before]] : [])),
  );

  const issues = others.slice(0, MAX_ISSUES).map(({ path, keyword, message }): Issue => {
    const received = typeAt(value, path);
    const missesFormat = keyword === "pattern" || keyword === "format";
    const way = missesFormat && fieldShapes(shapes, path, value).find((each) => each.format);
    if (way)
      return {
        path,
        keyword,
        message: formatMessage(way, String(valueAt(value, path))) ?? message,
        received,
      };
    if (keyword !== "type" && keyword !== "required") return { path, keyword, message, received };
    const expected = describe(shapes, fieldShapes(shapes, path, value));
    if (keyword === "type")
      return { path, keyword, message: expected ? `must be ${expected}` : message, received };
    const aside = omitted.has(path) ? ` (${JSON.stringify(omitted.get(path))} counts as left out)` : "";
    return { path, keyword, message: `${message}${aside}${expected && `, and must be ${expected}`}` };
  });
  for (const path of [...unknown].slice(0, MAX_ISSUES - issues.length))
    issues.push(unknownKey(shapes, path, value));
  return issues;
}

/** Once a part of an `allOf` or a union fails, all its keys count as unevaluated, though the schema names them. */
function withoutFollowOnIssues(shapes: Shapes, value: Json, found: SchemaIssue[]): SchemaIssue[] {
  const causes = found.filter(
    ({ path, keyword }) => keyword !== "unevaluatedProperties" || !fieldAt(shapes, path, value).named,
  );
  return causes.length > 0 ? causes : found;
}

function typeAt(value: Json, path: string): string | undefined {
  const member = valueAt(value, path);
  return member === undefined ? undefined : jsonType(member);
}

function fieldShapes(shapes: Shapes, path: string, value: Json): Shape[] {
  return path === "" ? shapes.of(shapes.root) : fieldAt(shapes, path, value).shapes;
}

function unknownKey(shapes: Shapes, path: string, value: Json): Issue {
  const issue = { path, keyword: UNKNOWN_KEY_KEYWORD, received: typeAt(value, path) };
  if (lastKey(path) === "__proto__") return { ...issue, message: "is not allowed as a key" };
  const { parents } = fieldAt(shapes, path, value);
  const known = [...new Set(parents.flatMap((parent) => Object.keys(parent.properties ?? {})))];
  const others = known.filter((key) => key !== lastKey(path));
  const suggestion = nearestName(lastKey(path), others);
  const hint = suggestion === undefined ? knownKeys(others) : `Did you mean ${JSON.stringify(suggestion)}?`;
  const message =
    others.length < known.length ? "doesn't go with the other keys" : `is not a known key. ${hint}`;
  return { ...issue, message, suggestion };
}

function knownKeys(keys: string[]): string {
  return keys.length === 0 ? "No keys are taken here" : `The keys here are ${keys.join(", ")}`;
}

const LIMITS: Record<string, (limit: unknown) => string> = {
  minimum: (limit) => `at least ${limit}`,
  exclusiveMinimum: (limit) => `above ${limit}`,
  maximum: (limit) => `at most ${limit}`,
  exclusiveMaximum: (limit) => `below ${limit}`,
  multipleOf: (limit) => `a multiple of ${limit}`,
  minLength: (limit) => `length at least ${limit}`,
  maxLength: (limit) => `length at most ${limit}`,
  minItems: (limit) => `length at least ${limit}`,
  maxItems: (limit) => `length at most ${limit}`,
  format: (limit) => `format ${limit}`,
  pattern: (limit) => `matching ${limit}`,
  required: (keys) => `with ${(keys as string[]).join(", ")}`,
};

/** "an integer (at least 1, at most 50) or null". Empty where anything goes. */
function describe(shapes: Shapes, ways: Shape[], isItem = false): string {
  const phrases = ways.flatMap((way) => {
    const members = membersOf(way);
    if (members) return members.map(stringifyExact);
    const limits = Object.entries(LIMITS).flatMap(([keyword, word]) =>
      isWorthSaying(way, keyword) ? word(way[keyword]) : [],
    );
    const item = !isItem && isObject(way.items) && describe(shapes, shapes.of(way.items), true);
    if (item) limits.push(`each item ${item}`);
    const detail = limits.length > 0 ? ` (${limits.join(", ")})` : "";
    return (typesOf(way) ?? []).map((type) =>
      type === "null" ? type : `${/^[aio]/.test(type) ? "an" : "a"} ${type}${detail}`,
    );
  });
  return [...new Set(phrases)].join(" or ");
}

function isWorthSaying(way: Shape, keyword: string): boolean {
  const limit = way[keyword];
  if (keyword === "pattern" && way.format !== undefined) return false;
  return limit !== undefined && Math.abs(Number(limit)) !== Number.MAX_SAFE_INTEGER;
}

/**
 * Joins the schema library's issues to the validator's. Where both speak of one field, the author's own
 * message is added, and the library's stock one is not.
 */
export function withRefinements(
  issues: Issue[],
  refinements: readonly StandardIssue[],
  value: Json,
  stockMessage = /^/,
): Issue[] {
  const byPath = new Map(issues.map((issue) => [issue.path, issue]));
  const parentsOfIssues = new Set(issues.flatMap(({ path }) => ancestorsOf(path)));
  const added: Issue[] = [];
  for (const { message, path: keys = [] } of refinements.slice(0, MAX_ISSUES)) {
    const path = toPointer(Array.from(keys, (key) => String(typeof key === "object" ? key.key : key)));
    const issue = byPath.get(path);
    const isStock = stockMessage.test(message);
    if (issue && !isStock) issue.message += ` (${message})`;
    if (issue || (isStock && parentsOfIssues.has(path)) || ancestorsOf(path).some((each) => byPath.has(each)))
      continue;
    added.push({ path, keyword: "refinement", message, received: typeAt(value, path) });
  }
  return [...issues, ...added].slice(0, MAX_ISSUES);
}

function ancestorsOf(path: string): string[] {
  return path === "" ? [] : splitPointer(path).map((_, depth, keys) => toPointer(keys.slice(0, depth)));
}

export function uncheckedText(tool: string): string {
  return `The arguments for ${tool.slice(0, LONGEST_PATH)} could not be checked. The tool did not run.`;
}

export function rejectionText(tool: string | undefined, issues: Issue[]): string {
  const lines = issues.map(({ path, keyword, message, received }) => {
    // A key is the caller's text: it gets one line, and no more room than a real key needs.
    const where = path === "" ? "(arguments)" : JSON.stringify(path.slice(0, LONGEST_PATH)).slice(1, -1);
    const got =
      received === undefined || keyword === UNKNOWN_KEY_KEYWORD || keyword === "refinement"
        ? ""
        : `; got ${received}`;
    return `- ${where}: ${message}${got}`;
  });
  if (issues.length === MAX_ISSUES) lines.push(`- Only the first ${MAX_ISSUES} problems are listed.`);
  const subject = tool === undefined ? "Invalid arguments" : `Invalid arguments for ${tool}`;
  return [`${subject}. The tool did not run. Fix these and call it again:`, ...lines].join("\n");
}
