// Checks a trace against an agreed policy, by doing to its sample what the library would.
import { type Difference, differences } from "../json/changes.js";
import { isWithin, splitPointer, valueAt } from "../json/pointer.js";
import { tagOf } from "../json/tagged.js";
import { tryParseExact } from "../json/text.js";
import { getOwn, type Json, sameValue } from "../json/value.js";
import { type Corrected, Corrector } from "../policy/correct.js";
import { overlayPolicy } from "../policy/overlay.js";
import { ANY_KEY, policyAt, UNKNOWN_KEY } from "../policy/scope.js";
import { POLICY_KEYS, type Policy, type PolicyKey } from "../policy/types.js";
import { type ContractSummary, DIRECT, type Tool, type Trace } from "../run/types.js";
import { receivedValue, sentValue } from "../run/values.js";
import { fieldAt } from "../schema/fields.js";
import type { Reference } from "../schema/reference.js";
import { steadyValue } from "../trace/behaviour.js";
import { asText } from "../trace/effects/call-effects.js";
import { valueInUse } from "../trace/uses/in-use.js";
import { type HandlerDefault, handlerDefault } from "./handler-default.js";

export interface Breach {
  /** `not-corrected` was rejected though the policy corrects it. `in-use` is the handler's own default. `attested` is known by path alone. */
  kind: "not-rejected" | "not-corrected" | "value" | "in-use" | "attested";
  path: string;
  /** The key that was broken. Absent where no key could have corrected the sample. */
  key?: PolicyKey;
  expected?: Json;
  received?: Json;
}

/** The contract's policy with the tool's own laid over it. Undefined where nothing is decided. */
export function policyFor({ policy = {}, toolPolicies }: ContractSummary, tool: string): Policy | undefined {
  const merged = overlayPolicy(policy, getOwn(toolPolicies, tool));
  return Object.keys(merged).length > 0 ? merged : undefined;
}

export class AgreedPolicy {
  readonly #corrector: Corrector;
  readonly #takesNothing: boolean;
  readonly #handlerDefaults = new Map<string, HandlerDefault>();
  /** What the server rejects by a constraint that its schema doesn't show, corrected by the policy. */
  readonly #rejectedThoughValid: { sample: string; value: Json }[];

  /** `traces` are all of the tool's. */
  constructor(
    readonly policy: Policy,
    readonly tool: Tool,
    readonly reference: Reference,
    readonly traces: Trace[],
  ) {
    const { shapes, schema } = reference;
    this.#corrector = new Corrector(policy, shapes);
    this.#takesNothing = shapes
      .of(schema)
      .every(({ properties = {} }) => Object.keys(properties).length === 0);
    this.#rejectedThoughValid = traces
      .filter(({ via, valid, outcome }) => via === DIRECT && valid && outcome === "rejected")
      .map(({ sample, made }) => ({ sample, value: this.#corrector.correct(sentValue(made)).value }));
  }

  /** Empty where the trace keeps to the policy, where that is undecided, and where too little was seen. */
  breaches(trace: Trace): Breach[] {
    const isRejected = trace.outcome === "rejected";
    if (!isRejected && !passedValidation(trace)) return [];
    const made = tryParseExact(trace.made ?? "{}");
    if (made === undefined) return [];
    if (isRejected) return this.#uncorrected(trace, made);
    const corrected = this.#corrector.correct(made);
    if (trace.attested) return this.#attestedBreaches(trace, corrected);
    const staysValid = trace.valid && corrected.changes.every(({ kind }) => kind === "filled");
    const isValid = staysValid || this.reference.isValid(corrected.value);
    if (!isValid) return this.#unrejected(trace, made, corrected.value);
    // A tool that takes nothing has no key to misspell.
    const [unknown] = this.#takesNothing ? [] : corrected.unknownKeys;
    if (unknown) return [{ kind: "not-rejected", path: unknown.path, key: "onUnknownKey" }];
    if (trace.received === undefined || this.#takesNothing) return [];
    const received = steadyValue(receivedValue(trace.received), this.tool, trace.changes);
    return differences(steadyValue(corrected.value, this.tool), received).flatMap((difference) => {
      const key = this.#brokenKey(difference, corrected, received);
      const { path, before: expected, after } = difference;
      return key ? this.#afterHandler(trace, { kind: "value", path, key, expected, received: after }) : [];
    });
  }

  /** The handler may still make a correction that was not made before its entry. */
  #afterHandler(trace: Trace, breach: Breach): Breach[] {
    const { path, expected, received } = breach;
    if (expected === undefined) return [breach];
    if (received !== undefined) {
      const used = valueInUse(trace, path)?.value;
      // Text that goes out doesn't show whether it was converted.
      const isCorrected =
        used !== undefined && asText(used) === asText(expected) && asText(received) !== asText(used);
      return isCorrected ? [] : [breach];
    }
    const key = `${path} ${asText(expected)}`;
    const own = this.#handlerDefaults.get(key) ?? handlerDefault(this.tool, this.traces, path, expected);
    this.#handlerDefaults.set(key, own);
    if (own.is === "other") return [{ ...breach, kind: "in-use", received: own.value }];
    return own.is === "none" || valueAt(sentValue(trace.made), path) !== undefined ? [breach] : [];
  }

  #isDecided(key: PolicyKey, path: string): boolean {
    return policyAt(this.policy, path)[key] !== undefined;
  }

  #isUndecided(value: Json, path: string): boolean {
    const key = this.#corrector.governingKey(value, path);
    return key !== undefined && !this.#isDecided(key, path);
  }

  /** In a stored run, a mask may break the schema where the true value did not. */
  #faultsIn(value: Json, { masked = [] }: Trace): string[] {
    const paths = this.reference.issues(value, { formats: true }).map((issue) => issue.path);
    return paths.filter((path) => !masked.includes(path));
  }

  #uncorrected(trace: Trace, made: Json): Breach[] {
    if (isVariationMasked(trace)) return [];
    const { value, changes, unknownKeys } = this.#corrector.correct(made);
    if (changes.length === 0 || unknownKeys.length > 0) return [];
    if (!this.reference.isFormatValid(value) && (!trace.masked || this.#faultsIn(value, trace).length > 0))
      return [];
    // The server may have corrected it as agreed, and then rejected the result.
    if (
      this.#rejectedThoughValid.some((each) => each.sample !== trace.sample && sameValue(each.value, value))
    )
      return [];
    const faults = this.#faultsIn(made, trace);
    const correction = trace.valid
      ? changes.find(({ path }) => path === trace.path)
      : (changes.find(({ path }) => faults.some((fault) => isWithin(fault, path))) ?? changes[0]);
    return correction ? [{ kind: "not-corrected", path: correction.path, key: correction.cause }] : [];
  }

  #unrejected(trace: Trace, made: Json, corrected: Json): Breach[] {
    const faults = this.reference.issues(corrected).map((issue) => issue.path);
    if (faults.some((path) => this.#isUndecided(corrected, path))) return [];
    const path = faults.find((each) => each === trace.path) ?? faults[0] ?? "";
    return [{ kind: "not-rejected", path, key: this.#corrector.governingKey(made, path) }];
  }

  /** A change that no policy key governs, such as a trimmed string or a parsed date, is left to the ordinary rules. */
  #brokenKey({ path, kind, before, after }: Difference, corrected: Corrected, received: Json) {
    if (kind === "rounded" || tagOf(after) !== undefined) return undefined;
    if (this.#isUndecided(corrected.value, path)) return undefined;
    const correction = corrected.changes.find((change) => isWithin(path, change.path));
    if (correction) {
      // An advertised default may be handed over as it is, without the defaults inside it.
      const isInnerDefault =
        path !== correction.path && this.#corrector.governingKey(received, path) === "onMissing";
      return isInnerDefault && correction.cause !== "onQuoted" ? undefined : correction.cause;
    }
    const isListed = before === undefined && fieldAt(this.reference.shapes, path, received).named;
    const key = isListed
      ? "onMissing"
      : before === null
        ? "onNull"
        : this.#corrector.governingKey(corrected.value, path);
    return key && this.#isDecided(key, path) ? key : undefined;
  }

  /** An evidence log has no values, so the corrections that it lists are compared with those due. */
  #attestedBreaches(trace: Trace, { changes: due, unknownKeys }: Corrected): Breach[] {
    const done = trace.changes.flatMap(({ path, cause }) => {
      const key = POLICY_KEYS.find((each) => each === cause);
      return key ? { path, key } : [];
    });
    if (trace.valid === false && !wasCorrected(trace))
      return [{ kind: "not-rejected", path: trace.path ?? "" }];
    const isFilledEarly = (at: string) =>
      trace.changes.some(({ stage, path }) => stage === "before-sdk" && path === at);
    const undone = due.filter(
      ({ path, cause }) =>
        !isFilledEarly(path) && !done.some((each) => each.key === cause && covers(each.path, path)),
    );
    // A mask doesn't show whether the value was quoted.
    const mayBeDue = (path: string, key: PolicyKey) =>
      key === "onQuoted" && isVariationMasked(trace) && policyAt(this.policy, path).onQuoted === "convert";
    const undue = done.filter(
      ({ path, key }) =>
        this.#isDecided(key, path) && !mayBeDue(path, key) && !due.some((each) => covers(path, each.path)),
    );
    const kept = this.#takesNothing ? [] : unknownKeys;
    return [
      ...kept.map(({ path }): Breach => ({ kind: "not-rejected", path, key: "onUnknownKey" })),
      ...undone.map(({ path, cause }): Breach => ({ kind: "attested", path, key: cause })),
      ...undue.map(({ path, key }): Breach => ({ kind: "attested", path, key })),
    ];
  }
}

/** A 401 comes before validation, and a trace that ends on the wire never met it. */
export function passedValidation({ outcome, evidence, attested = false }: Trace): boolean {
  if (outcome === "handled") return evidence !== "wire";
  return outcome === "refused" && (attested || evidence !== "response");
}

/** Whether, in a stored run, what sets the sample apart from the others may be under a mask. */
export function isVariationMasked({ masked, path, origin }: Trace): boolean {
  if (masked === undefined) return false;
  return path === undefined ? origin !== "generated" : masked.some((each) => isWithin(each, path));
}

/** A default filled in beside the field that a sample tries explains nothing about that field. */
export function wasCorrected({ changes, path: tried }: Trace): boolean {
  return changes.some(({ kind, path }) => kind !== "filled" || tried === undefined || isWithin(path, tried));
}

export function covers(pattern: string, path: string): boolean {
  const [wanted, keys] = [splitPointer(pattern), splitPointer(path)];
  const standsForAny = (key: string) => key === ANY_KEY || key.startsWith(UNKNOWN_KEY);
  return (
    wanted.length === keys.length && wanted.every((key, index) => standsForAny(key) || key === keys[index])
  );
}
