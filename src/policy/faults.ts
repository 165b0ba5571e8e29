import { didYouMean } from "../json/nearest.js";
import { splitPointer } from "../json/pointer.js";
import { getOwn, isObject } from "../json/value.js";
import { itemSchema, memberSchema, type Shape, type Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { takes } from "./keys.js";
import { ANY_KEY } from "./scope.js";
import { POLICY_CHOICES, POLICY_KEYS, type Policy } from "./types.js";

export interface PolicyFault {
  /** The keys that lead to it, from the policy object. */
  at: string[];
  /** Whole sentences that name the key or path. */
  message: string;
}

const quote = JSON.stringify;

/** What is wrong with `policy`. Empty if it is a valid `Policy`. */
export function policyFaults(policy: unknown): PolicyFault[] {
  if (!isObject(policy)) return [{ at: [], message: "A policy must be an object." }];
  const { fields = {}, ...rules } = policy;
  const faults = ruleFaults(rules, []);
  if (!isObject(fields)) {
    return [...faults, { at: ["fields"], message: `"fields" must map JSON Pointers to policies.` }];
  }
  for (const [path, override] of Object.entries(fields)) {
    const at = ["fields", path];
    if (!path.startsWith("/")) {
      const pointer = `/${path.replaceAll(".", "/")}`;
      faults.push({ at, message: `${quote(path)} is not a JSON Pointer. Write ${quote(pointer)}.` });
    } else if (isObject(override)) faults.push(...ruleFaults(override, at));
    else faults.push({ at, message: `The policy of ${quote(path)} must be an object.` });
  }
  return faults;
}

function ruleFaults(rules: Record<string, unknown>, parent: string[]): PolicyFault[] {
  const where = parent.length === 0 ? "" : ` of ${quote(parent[1])}`;
  return Object.entries(rules).flatMap(([key, choice]) => {
    const at = [...parent, key];
    const choices = getOwn<readonly unknown[]>(POLICY_CHOICES, key);
    if (choices === undefined) {
      const hint = didYouMean(key, parent.length === 0 ? [...POLICY_KEYS, "fields"] : POLICY_KEYS);
      const message = `${quote(key)}${where} is not a policy key.${hint || ` The keys are ${POLICY_KEYS.join(", ")}.`}`;
      return { at, message };
    }
    if (choice === undefined || choices.includes(choice)) return [];
    const given = typeof choice === "string" ? quote(choice) : String(choice);
    return { at, message: `${key}${where} must be "${choices.join('" or "')}", not ${given}.` };
  });
}

/** The paths of `fields` that the schema lacks. */
export function policyPathFaults(policy: Policy, shapes: Shapes): PolicyFault[] {
  return Object.keys(policy.fields ?? {}).flatMap((path) => {
    let here = shapes.of(shapes.root);
    for (const key of splitPointer(path)) {
      const below = here.flatMap((shape) => schemasAt(shape, key));
      if (below.length === 0) {
        const known = here.flatMap((shape) => Object.keys(shape.properties ?? {}));
        const isList = here.some((shape) => shape.items !== undefined);
        const hint = isList ? ` Write "*" for every item of a list.` : didYouMean(key, known);
        const message = `The policy names ${quote(path)}, but the schema has no ${quote(key)} there.${hint}`;
        return { at: ["fields", path], message };
      }
      here = [...new Set(below.flatMap((schema) => shapes.of(schema)))];
    }
    return [];
  });
}

function schemasAt(shape: Shape, key: string): Schema[] {
  const { properties = {}, patternProperties = {}, prefixItems = [], items, additionalProperties } = shape;
  if (key === ANY_KEY) {
    const members = [Object.values(properties), Object.values(patternProperties), prefixItems, items];
    return [...members, additionalProperties]
      .flat()
      .filter((schema) => schema !== undefined && schema !== false);
  }
  if (/^\d+$/.test(key) && shape.type !== undefined && takes(shape, "array")) {
    return [itemSchema(shape, Number(key))];
  }
  // Beside listed keys, a name that only a catch-all takes is most likely a typo.
  const listed = Object.keys(properties).length === 0 ? shape : { properties, patternProperties };
  const schema = memberSchema(listed, key);
  return schema === undefined ? [] : [schema];
}
