// schemas/contract.schema.json says what a contract may contain, to editors and to this reader alike.
import schema from "../../schemas/contract.schema.json";
import { InputError } from "../common/errors.js";
import { newerFormat } from "../files/formats.js";
import { didYouMean } from "../json/nearest.js";
import { lastKey, parentPointer, splitPointer, valueAt } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { isObject, type Json, type JsonObject } from "../json/value.js";
import type { Policy } from "../policy/types.js";
import type { ContractCase, ContractSummary } from "../run/types.js";
import { fieldAt } from "../schema/fields.js";
import type { SchemaIssue } from "../schema/issues.js";
import { Reference } from "../schema/reference.js";
import { membersOf, type Shape, typesOf } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import type { BackendRule } from "../stand-in/stand-in.js";
import type { YamlFile } from "./yaml.js";

export const CONTRACT_VERSION = schema.properties.version.const;

/** A section whose lines are all commented out is null. */
type Section<T> = T | null | undefined;

export interface WrittenCaller {
  env?: Section<JsonObject>;
  headers?: Section<JsonObject>;
}

export interface WrittenTool {
  example?: JsonObject;
  sensitive?: Section<string[]>;
  policy?: Section<Policy>;
  cases?: Section<WrittenCase[]>;
}

export interface WrittenCase {
  as?: string;
  send?: JsonObject;
  receive?: JsonObject;
  expect?: ContractCase["expect"];
  out?: (string | { request?: string; command?: string; body?: Json })[];
  refusal?: string;
}

export interface WrittenContract {
  server?: WrittenCaller & { command?: string | Json[]; url?: string };
  owners?: Section<ContractSummary["owners"]>;
  review?: string;
  correctedBy?: string;
  policy?: Section<Policy>;
  through?: Section<string[]>;
  principals?: Section<Record<string, Section<WrittenCaller>>>;
  backend?: Section<BackendRule[]>;
  tools?: Section<Record<string, Section<WrittenTool>>>;
  accept?: Section<ContractSummary["accept"]>;
  waive?: Section<ContractSummary["waive"]>;
}

const TYPE_NAMES: Record<string, string> = {
  object: "a mapping of keys to values",
  array: "a list",
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
};

export function checkFormat(file: YamlFile): WrittenContract {
  const { value } = file;
  if (value === null) throw new InputError(`${file.path} is empty. \`argproof init\` drafts a contract.`);
  const newer = isObject(value) && newerFormat(value.version, CONTRACT_VERSION);
  if (newer) file.fail("/version", newer);
  const reference = new Reference(schema as Schema);
  if (reference.isFormatValid(value)) return value as WrittenContract;
  const issues = reference.issues(value, { formats: true });
  // A misspelled key is also a missing one, and a fault inside a map is also reported on the map.
  const weight = ({ path, keyword }: SchemaIssue) =>
    (keyword === "required" ? 0.5 : 0) - splitPointer(path).length;
  return explain(file, reference, issues.toSorted((a, b) => weight(a) - weight(b))[0] as SchemaIssue);
}

function explain(file: YamlFile, reference: Reference, { path, keyword }: SchemaIssue): never {
  const { shapes, parents } = fieldAt(reference.shapes, path, file.value);
  const key = lastKey(path);
  if (keyword === "required")
    file.fail(parentPointer(path), `${nameOf(parentPointer(path))} needs "${key}".`);
  const [shape] = shapes;
  if (shape === undefined) {
    const known = Object.keys(parents[0]?.properties ?? {});
    const advice = didYouMean(key, known) || ` It takes ${known.join(", ")}.`;
    file.fail(path, `${nameOf(parentPointer(path))} has no key ${JSON.stringify(key)}.${advice}`, "key");
  }
  const found = valueAt(file.value, path) as Json;
  const members = membersOf(shape)?.map(String);
  if (members === undefined) file.fail(path, `${nameOf(path)} must be ${described(shape, keyword)}.`);
  const advice =
    typeof found !== "string"
      ? ""
      : members.includes(found)
        ? " Leave the quotes out."
        : didYouMean(found, members);
  return file.fail(
    path,
    `${nameOf(path)} must be ${members.join(", ").replace(/, (?=[^,]*$)/, " or ")}, not ${stringifyExact(found)}.${advice}`,
  );
}

function described(shape: Shape, keyword: string): string {
  if (shape.format === "date") return "a date, written as 2030-12-31";
  if (keyword === "minLength" || keyword === "minItems") return "filled in";
  if (typeof shape.title === "string" && shape.type !== "object") return shape.title;
  return (typesOf(shape) ?? []).flatMap((type) => TYPE_NAMES[type] ?? []).join(" or ");
}

function nameOf(pointer: string): string {
  return splitPointer(pointer).join(".") || "the contract";
}
