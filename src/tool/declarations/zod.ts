import { appendPointer } from "../../json/pointer.js";
import type { SchemaObject } from "../../schema/types.js";
import type { StandardIssue, StandardResult, StandardSchema } from "../types.js";
import {
  type ComputedDefaults,
  changesMatches,
  converterOf,
  DeclarationError,
  FAULT,
  NEEDS_ASYNC,
  noJsonForm,
  type Reading,
  type Side,
  standardParse,
} from "./reading.js";

type ZodResult = { success: true; data: unknown } | { success: false; error: { issues: StandardIssue[] } };

/** What is read of a zod 4 schema or check: the definition that zod documents for library authors. */
export interface ZodNode extends StandardSchema {
  _zod: {
    optin?: string;
    optout?: string;
    def: {
      type?: string;
      check?: string;
      checks?: ZodNode[];
      coerce?: boolean;
      format?: string;
      pattern?: RegExp;
      fn?: unknown;
      defaultValue?: unknown;
      values?: unknown[];
      discriminator?: string;
      shape?: Record<string, StandardSchema>;
      innerType?: ZodNode;
      keyType?: ZodNode;
      options?: ZodNode[];
      in?: ZodNode;
      out?: ZodNode;
    };
  };
  meta?(): object | undefined;
  safeParse(value: unknown): ZodResult;
  safeParseAsync(value: unknown): Promise<ZodResult>;
}

const words = (text: string) => new Set<string | undefined>(text.split(" "));

const NO_JSON_FORM = words("bigint symbol undefined void date nan custom function map set file promise");
const SCALARS = words("string number boolean null enum literal");
const CONTAINERS = words("any unknown never object array record union optional nullable default lazy");
/** The checks that JSON Schema says exactly, by the type that zod lists them on. */
const EXACT_CHECKS = new Map<string | undefined, Set<string | undefined>>([
  ["string", words("min_length max_length length_equals string_format")],
  ["array", words("min_length max_length length_equals")],
  ["number", words("greater_than less_than number_format")],
]);
const EXACT_FORMATS = words("regex email guid uuid date datetime time");
/** zod checks these another way, and lists a pattern that takes less: no `::ffff:192.0.2.1`. */
const MISLISTED_FORMATS = words("ipv6 cidrv6");
const ANNOTATION = /^(id|title|description|examples|deprecated|default|readOnly|writeOnly|x-.*)$/;

export function readZod(
  declared: StandardSchema,
  side: Side,
  defaults: ComputedDefaults,
  field = "",
): Reading {
  const convert = converterOf(declared, side);
  if (convert === undefined)
    throw new DeclarationError(`${field || "The schema"} ${whyNoConverter(declared)}`);
  const nodes: ZodNode[] = [];

  function override({ zodSchema: node, jsonSchema: json }: { zodSchema: ZodNode; jsonSchema: SchemaObject }) {
    const { def } = node._zod;
    nodes.push(node);
    if (NO_JSON_FORM.has(def.type)) json[FAULT] = noJsonForm(`z.${def.type}()`);
    if (def.values?.some((value) => typeof value === "bigint")) json[FAULT] = noJsonForm("bigint");
    if ((def.type === "default" || def.type === "prefault") && json.default !== undefined) {
      // zod's getter doesn't say whether the default is a function, so it is read for each call.
      defaults.mark(json, () => def.defaultValue);
      const [issue] = side === "input" && !mayBeAsync(node) ? issuesOfDefault(node) : [];
      if (issue) json[FAULT] ??= `has a default that breaks its own schema: ${issue.message}`;
    }
    if (def.type === "string") correctPatterns(node, json);
    if (json.maximum === Infinity) delete json.maximum;
    if (json.minimum === -Infinity) delete json.minimum;
  }

  let schema: SchemaObject;
  try {
    schema = convert({ unrepresentable: "any", override });
  } catch (cause) {
    // zod doesn't say where it failed, so the fields are tried one by one.
    for (const [key, member] of Object.entries((declared as Partial<ZodNode>)._zod?.def.shape ?? {})) {
      readZod(member, side, defaults, appendPointer(field, key));
    }
    const why = String(cause).includes('"undefined"') ? "a default is undefined" : String(cause);
    throw new DeclarationError(`${field || "The schema"} can't be written as JSON Schema: ${why}.`, {
      cause,
    });
  }
  const parse = "_zod" in declared ? parserOf(declared as ZodNode) : standardParse(declared);
  const onlyChoosesBranches = nodes.length > 0 && nodes.every(isExact);
  return {
    validator: "zod4",
    schema,
    parse: onlyChoosesBranches && !nodes.some(choosesBranch) ? undefined : parse,
    explain: parse,
    stripsKeys: true,
    onlyChoosesBranches,
    stockMessage: /^(Invalid|Too big|Too small|Unrecognized)\b/,
  };
}

function whyNoConverter(declared: StandardSchema): string {
  return "_zod" in declared
    ? 'gives no JSON Schema. Use zod 4.2 or later; with zod/mini, pass z.toJSONSchema(schema, { io: "input" }).'
    : "is written with zod 3, which gives no JSON Schema. Use zod 4.2 or later.";
}

type ZodDef = ZodNode["_zod"]["def"];

function checksOf(node: ZodNode): ZodDef[] {
  const { def } = node._zod;
  return [def, ...(def.checks ?? []).map((check) => check._zod.def)].filter(
    ({ check }) => check !== undefined,
  );
}

/** Whether zod would take just what the node's JSON Schema takes, and give it back unchanged. */
function isExact(node: ZodNode): boolean {
  const { type, coerce, values = [], keyType } = node._zod.def;
  if (coerce || values.includes(undefined) || !(SCALARS.has(type) || CONTAINERS.has(type))) return false;
  if (keyType && keyType._zod.def.type !== "string") return false;
  return (
    Object.keys(node.meta?.() ?? {}).every((key) => ANNOTATION.test(key)) &&
    checksOf(node).every((each) => isExactCheck(each, type))
  );
}

/** Which of several objects zod takes decides what it fills and strips. */
function choosesBranch(node: ZodNode): boolean {
  const { discriminator, options = [] } = node._zod.def;
  const isTagged = options.every((option) => hasRequired(option, discriminator));
  return !isTagged && options.filter((option) => !SCALARS.has(option._zod.def.type)).length > 1;
}

function hasRequired({ _zod: { def } }: ZodNode, key: string | undefined): boolean {
  const field = key === undefined ? undefined : (def.shape?.[key] as ZodNode | undefined);
  return field !== undefined && field._zod.optin === undefined;
}

function isExactCheck({ check, format, pattern, fn }: ZodDef, type: string | undefined): boolean {
  if (check === "describe" || check === "meta") return true;
  if (!EXACT_CHECKS.get(type)?.has(check)) return false;
  return check !== "string_format" || (EXACT_FORMATS.has(format) && !fn && !!pattern && readsAlike(pattern));
}

/** JSON Schema reads a pattern with the flag `u` alone, under which an emoji is one character, not two. */
function readsAlike(pattern: RegExp): boolean {
  if (changesMatches(pattern.flags)) return false;
  const mayDiffer = /\.|\[\^|\\[DSWpPu]|[^ -\ud7ff]/;
  return pattern.unicode || !mayDiffer.test(pattern.source.replace(/\\[^a-z]/gi, ""));
}

/** zod writes a pattern without its flags, so that `/^a$/i` would be advertised as refusing "A". */
function correctPatterns(node: ZodNode, json: SchemaObject): void {
  const untrue = checksOf(node).flatMap(({ pattern, format }) =>
    pattern && (changesMatches(pattern.flags) || MISLISTED_FORMATS.has(format)) ? pattern.source : [],
  );
  for (const part of [json, ...(json.allOf ?? [])] as SchemaObject[]) {
    if (part.pattern === undefined) continue;
    if (untrue.includes(part.pattern)) delete part.pattern;
    // The `.*` that `endsWith` begins with says nothing, and costs quadratic time.
    else part.pattern = part.pattern.replace(/^\.\*(?!\?)/, "");
  }
}

/** Whether checking a value of this type might start async work, which a definition must not do. */
function mayBeAsync(node: ZodNode): boolean {
  const { type, innerType } = node._zod.def;
  const isSync = (fn: unknown) => typeof fn === "function" && fn.constructor === Function;
  if (checksOf(node).some(({ check, fn }) => check === "custom" && !isSync(fn))) return true;
  return innerType ? mayBeAsync(innerType) : !SCALARS.has(type);
}

function issuesOfDefault({ _zod: { def } }: ZodNode): StandardIssue[] {
  try {
    const result = def.innerType?.safeParse(def.defaultValue);
    return result?.success === false ? result.error.issues : [];
  } catch {
    // A refinement may need what only a running server has.
    return [];
  }
}

const toStandard = (result: ZodResult): StandardResult =>
  result.success ? { value: result.data } : { issues: result.error.issues };

/** zod's Standard Schema entry tries a sync parse first, which would run async refinements twice. */
function parserOf(node: ZodNode): NonNullable<Reading["parse"]> {
  return (value, mayWait) => {
    if (mayWait) return node.safeParseAsync(value).then(toStandard);
    try {
      return toStandard(node.safeParse(value));
    } catch (error) {
      const metPromise = error instanceof Error && /Promise during synchronous parse/.test(error.message);
      throw metPromise ? new TypeError(NEEDS_ASYNC) : error;
    }
  };
}
