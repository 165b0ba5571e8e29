import type { TLocalizedValidationError as RawIssue } from "typebox/error";
import { groupBy } from "../common/group.js";
import { appendPointer, isWithin, parentPointer } from "../json/pointer.js";

export interface SchemaIssue {
  /** The member at fault: for `required` and `additionalProperties`, the key itself. */
  path: string;
  keyword: string;
  /** What the keyword asks for, in English: "must be integer". */
  message: string;
}

/** For a value that the author wrote or made, so one line will do. */
export function issuesText(issues: SchemaIssue[]): string {
  return issues.map(({ path, message }) => `${path || "it"} ${message}`).join("; ");
}

const NOT_ALLOWED = "is not allowed";

/** One issue for each fault. Of a union, only the branch that the value was meant for is reported. */
export function readIssues(errors: RawIssue[]): SchemaIssue[] {
  const kept: RawIssue[] = [];
  for (const error of errors) {
    if (error.keyword === "anyOf" || error.keyword === "oneOf") kept.push(...settleUnion(error, kept));
    else kept.push(error);
  }
  return kept.flatMap(toIssues);
}

function toIssues(error: RawIssue): SchemaIssue[] {
  const { instancePath: path, keyword } = error;
  const message = demandOf(error);
  const atKeys = (keys: PropertyKey[], message: string) =>
    keys.map((key) => ({ path: appendPointer(path, String(key)), keyword, message }));
  switch (error.keyword) {
    case "required":
      return atKeys(error.params.requiredProperties, "is required");
    case "unevaluatedProperties":
      return atKeys(error.params.unevaluatedProperties, NOT_ALLOWED);
    // These only sum up errors that each key has already.
    case "additionalProperties":
    case "propertyNames":
      return [];
    case "boolean":
      return [
        { path, keyword: isUnknownKey(error) ? "additionalProperties" : "false", message: NOT_ALLOWED },
      ];
    default:
      return /(?<!\/properties)\/propertyNames$/.test(error.schemaPath)
        ? [{ path, keyword: "propertyNames", message: `as a key, ${message}` }]
        : [{ path, keyword, message }];
  }
}

function demandOf(error: RawIssue): string {
  if (error.keyword === "const" || error.keyword === "enum") return mustBeOneOf(allowedValues(error));
  const pattern: unknown = error.keyword === "pattern" && error.params.pattern;
  return pattern instanceof RegExp ? `must match pattern "${pattern.source}"` : error.message;
}

function isUnknownKey({ schemaPath }: RawIssue): boolean {
  return schemaPath.endsWith("/additionalProperties");
}

function allowedValues(error: RawIssue): unknown[] {
  if (error.keyword === "const") return [error.params.allowedValue];
  return error.keyword === "enum" ? error.params.allowedValues : [];
}

function mustBeOneOf(values: unknown[]): string {
  const texts = new Set(
    values.map((value) => (typeof value === "bigint" ? `${value}` : JSON.stringify(value))),
  );
  return `must be ${texts.size > 1 ? "one of " : ""}${[...texts].join(", ")}`;
}

/** Takes the errors of the union's branches off the end of `earlier`, and gives those that stand. */
function settleUnion(union: RawIssue, earlier: RawIssue[]): RawIssue[] {
  const { instancePath: path, schemaPath } = union;
  const prefix = `${schemaPath}/${union.keyword}/`;
  const start = earlier.findLastIndex(
    (error) => !error.schemaPath.startsWith(prefix) || !isWithin(error.instancePath, path),
  );
  const branchOf = (error: RawIssue) => Number.parseInt(error.schemaPath.slice(prefix.length), 10);
  const branches = [...groupBy(earlier.splice(start + 1), branchOf).values()];
  if (branches.length === 0) return [union];

  const typesWanted = (errors: RawIssue[]) =>
    errors.flatMap((error) =>
      error.keyword === "type" && error.instancePath === path ? error.params.type : [],
    );
  const ofRightType = branches.filter((errors) => typesWanted(errors).length === 0);
  if (ofRightType.length === 0) {
    const type = [...new Set(branches.flatMap(typesWanted))];
    return [{ ...union, keyword: "type", params: { type }, message: `must be ${type.join(" or ")}` }];
  }

  const wrongTag = (errors: RawIssue[]) =>
    errors.find(
      (error) =>
        allowedValues(error).length > 0 &&
        (error.instancePath === path || parentPointer(error.instancePath) === path),
    );
  const tags = ofRightType.map(wrongTag);
  const [tag] = tags;
  if (tag && ofRightType.length > 1 && tags.every((each) => each?.instancePath === tag.instancePath)) {
    const params = { allowedValues: tags.flatMap((each) => (each ? allowedValues(each) : [])) };
    return [{ ...tag, keyword: "enum", params }];
  }
  const weight = (errors: RawIssue[]) => errors.length + (wrongTag(errors)?.keyword === "const" ? 1e6 : 0);
  return ofRightType.reduce((best, errors) => (weight(errors) < weight(best) ? errors : best));
}
