import { appendPointer } from "../json/pointer.js";
import { isObject, isTooDeep, MAX_DEPTH } from "../json/value.js";
import { type Dialect, dialectOf, inEffect } from "./dialect.js";
import { refusedKeywords } from "./meta-schema.js";
import { compilePattern, unicodePattern } from "./pattern.js";
import { resolveRef, walkReachable } from "./refs.js";
import type { Schema, SchemaObject } from "./types.js";

/** Why a schema can't be used to judge values. */
export interface SchemaFault {
  kind: "invalid" | "unresolved";
  /** Where in the schema, as a JSON Pointer. */
  at: string;
  /** For `invalid`, what that keyword "must" be or do; for `unresolved`, the reference. */
  detail: string;
}

/** How many subschemas may apply to one value, beyond those that the schema spells out. */
const MAX_APPLIED = 10_000;

const invalid = (at: string, detail: string): SchemaFault => ({ kind: "invalid", at, detail });

export function schemaFaults(schema: unknown): SchemaFault[] {
  if (!isObject(schema)) return [invalid("", "must be an object")];
  if (isTooDeep(schema)) return [invalid("", `must not nest deeper than ${MAX_DEPTH} levels`)];
  const dialect = dialectOf(schema);
  if (dialect === undefined) {
    return [
      invalid("/$schema", "must name a supported dialect: 2020-12, 2019-09, draft-07, draft-06 or draft-04"),
    ];
  }
  const faults: SchemaFault[] = [];
  const pointers = new Map<SchemaObject, string>();
  let hasRefs = false;
  walkReachable(schema, (node, at) => {
    pointers.set(node, at);
    for (const [keyword, detail] of refusedKeywords(node, dialect))
      faults.push(invalid(appendPointer(at, keyword), detail));
    faults.push(...patternFaults(node, at));
    for (const keyword of REF_KEYWORDS) {
      const ref = node[keyword];
      if (typeof ref !== "string") continue;
      hasRefs = true;
      if (resolveRef(schema, ref, node) === undefined)
        faults.push({ kind: "unresolved", at: `${at}/${keyword}`, detail: ref });
    }
  });
  return hasRefs && faults.length === 0 ? referenceFaults(schema, dialect, pointers) : faults;
}

/** A meta-schema takes any string as a pattern. */
function* patternFaults({ pattern, patternProperties }: SchemaObject, at: string): Iterable<SchemaFault> {
  if (typeof pattern === "string" && compilePattern(pattern) === undefined)
    yield invalid(`${at}/pattern`, "must be a regular expression");
  const key = Object.keys(patternProperties ?? {}).find((key) => unicodePattern(key) === undefined);
  if (key !== undefined)
    yield invalid(
      `${at}/patternProperties`,
      `has ${JSON.stringify(key)}, which must be a regular expression`,
    );
}

const REF_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef"];

/** Without references, the work for one value is no more than the schema's size. With them it may be endless. */
function referenceFaults(root: Schema, dialect: Dialect, pointers: Map<SchemaObject, string>): SchemaFault[] {
  const counts = new Map<SchemaObject, number>();
  const open = new Set<SchemaObject>();
  let fault: SchemaFault | undefined;

  function countApplied(node: Schema, referrer: string): number {
    if (typeof node === "boolean" || fault) return 1;
    const known = counts.get(node);
    if (known !== undefined) return known;
    const at = pointers.get(node) ?? "";
    if (open.has(node))
      fault = invalid(referrer, "must not lead back to itself without passing a property or an item");
    else if (open.size > MAX_DEPTH)
      fault = invalid(referrer, `must not lead through more than ${MAX_DEPTH} references and unions`);
    open.add(node);
    const effective = inEffect(node, dialect);
    let count = 1;
    for (const keyword of REF_KEYWORDS) {
      const ref = effective[keyword];
      if (typeof ref === "string")
        count += countApplied(resolveRef(root, ref, node) ?? true, `${at}/${keyword}`);
    }
    for (const part of partsOf(effective)) count += countApplied(part, referrer);
    open.delete(node);
    counts.set(node, count);
    if (count > pointers.size + MAX_APPLIED)
      fault ??= invalid(at, `must not apply more than ${MAX_APPLIED} subschemas to one value`);
    return count;
  }

  for (const [node, at] of pointers) countApplied(node, at);
  return fault ? [fault] : [];
}

/** The subschemas that apply to the same value as their parent. */
function partsOf(node: SchemaObject): SchemaObject[] {
  const dependents = Object.values(node.dependentSchemas ?? node.dependencies ?? {});
  return [node.allOf, node.anyOf, node.oneOf, node.not, node.if, node.then, node.else, dependents]
    .flat()
    .filter(isObject);
}
