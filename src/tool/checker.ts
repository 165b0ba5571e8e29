// Correct, then validate. The advertised schema is enforced first, so `.catch` or `z.coerce` can't let more in.
import { memberOf, splitPointer, valueAt } from "../json/pointer.js";
import { isObject, isTooDeep, type Json, MAX_DEPTH, setOwn } from "../json/value.js";
import { type Corrected, Corrector } from "../policy/correct.js";
import { policyFaults, policyPathFaults } from "../policy/faults.js";
import { boundsDepth } from "../policy/keys.js";
import { Scope } from "../policy/scope.js";
import { type Correction, POLICY_CHOICES, POLICY_KEYS, type Policy } from "../policy/types.js";
import { Shapes } from "../schema/shapes.js";
import { compileValidator, type Validator } from "../schema/validator.js";
import type { DeclaredWith } from "./audit-hook.js";
import { readAdvertised } from "./declarations/advertised.js";
import { JSON_SCHEMA, readDeclaration } from "./declarations/read.js";
import { ComputedDefaults, DeclarationError, type Reading } from "./declarations/reading.js";
import { listingOf } from "./listing.js";
import { describeIssues, MAX_ISSUES, withRefinements } from "./rejection.js";
import { whenReady } from "./standard-schema.js";
import type { Issue, ObjectSchema, StandardResult } from "./types.js";
import { strippedKeyFinder } from "./unions.js";
import { viewOf } from "./view.js";

export type CheckVerdict =
  { ok: true; value: unknown; changes: Correction[] } | { ok: false; issues: Issue[] };

interface CheckerSetup {
  reading: Reading;
  defaults: ComputedDefaults;
  policy: Policy;
  assertsFormats: boolean;
  /** Refuse arguments that nest too deep, even in a free-form field. */
  limitsDepth?: boolean;
}

/** The one implementation of the check, behind `defineTool`, `defineInput`, `enforce` and `guard`. */
export class Checker {
  readonly policy: Policy;
  readonly #shapes: Shapes;
  readonly listSchema: () => ObjectSchema;
  readonly #reading: Reading;
  readonly corrector: Corrector;
  readonly #validator: Validator;
  readonly #limitsDepth: boolean;
  readonly #findStrippedKeys: ((value: Json) => string[]) | undefined;

  /** Throws if the declaration or the policy can't work. */
  static ofDeclaration(declared: unknown, given: unknown = {}): Checker {
    const [policy, defaults] = [withDefaults(given), new ComputedDefaults()];
    const reading = readDeclaration(declared, "input", defaults);
    const [fault] = policyPathFaults(policy, new Shapes(reading.schema));
    if (fault) throw new DeclarationError(fault.message);
    // A schema library knows best what its own formats mean.
    return new Checker({ reading, defaults, policy, assertsFormats: reading.validator === JSON_SCHEMA });
  }

  /**
   * For an existing server, where a valid call must arrive unchanged. So defaults are filled only on request,
   * and `format` stays the annotation that JSON Schema makes it.
   */
  static ofAdvertised(schema: unknown, given: Policy, serverFillsDefaults = false): Checker {
    const [policy, defaults] = [withDefaults(given), new ComputedDefaults()];
    if (given.onMissing === undefined) delete policy.onMissing;
    const reading = readAdvertised(schema, defaults, !serverFillsDefaults);
    return new Checker({ reading, defaults, policy, assertsFormats: false, limitsDepth: true });
  }

  private constructor({ reading, defaults, policy, assertsFormats: formats, limitsDepth }: CheckerSetup) {
    this.policy = policy;
    this.#reading = reading;
    this.#shapes = new Shapes(reading.schema);
    const scope = Scope.of(this.policy);
    this.listSchema = listingOf(this.#shapes, scope, defaults, formats);
    const { schema, paths } = viewOf(this.#shapes, scope, "enforced");
    for (const node of paths.keys()) {
      // A base64 pattern overflows the stack on a large file. The schema library checks it without one.
      if (this.#reading.parse && node.contentEncoding !== undefined) delete node.pattern;
    }
    const { $schema } = this.listSchema();
    this.#validator = compileValidator({ ...schema, $schema: String($schema), type: "object" }, { formats });
    // Only a recursive schema, or `uniqueItems`, follows a value to any depth.
    const mayRecurse = [...paths.keys()].some((node) => node.$ref !== undefined || node.uniqueItems);
    this.#limitsDepth = mayRecurse || (limitsDepth === true && !boundsDepth(this.#shapes, reading.schema));
    if (reading.parse && reading.stripsKeys) this.#findStrippedKeys = strippedKeyFinder(this.#shapes);
    this.corrector = new Corrector(this.policy, this.#shapes, (ways) =>
      defaults.makerOf(ways.find((way) => way.default !== undefined)),
    );
  }

  get declaredWith(): DeclaredWith {
    const { validator, specimen } = this.#reading;
    return { validator, specimen };
  }

  hasField(path: string): boolean {
    return policyPathFaults({ fields: { [path]: {} } }, this.#shapes).length === 0;
  }

  /** Undefined where the arguments nest too deep to look at. */
  correct(args: unknown = {}): Corrected | undefined {
    return this.#limitsDepth && isTooDeep(args) ? undefined : this.corrector.correct(args as Json);
  }

  validate(corrected: Corrected | undefined, mayWait: boolean): CheckVerdict | Promise<CheckVerdict> {
    if (corrected === undefined) return { ok: false, issues: [tooDeep()] };
    const { value, changes, unknownKeys } = corrected;
    const isValid = this.#validator.accepts(value);
    if (!isValid || unknownKeys.length > 0) return this.#reject(corrected, isValid, mayWait);
    const { parse, onlyChoosesBranches } = this.#reading;
    if (parse === undefined) return { ok: true, value, changes };
    const atRisk = this.#findStrippedKeys?.(value) ?? [];
    if (atRisk.length > 0 && onlyChoosesBranches) return { ok: true, value, changes };
    return whenReady(parse(value, mayWait), (parsed): CheckVerdict => {
      if (parsed.issues) return { ok: false, issues: withRefinements([], parsed.issues, value) };
      // The later branch's refinements and transforms did not run, so a stripped key can't just be put back.
      const stripped = atRisk.filter((path) => valueAt(parsed.value as Json, path) === undefined);
      if (stripped.length > 0)
        return { ok: false, issues: stripped.slice(0, MAX_ISSUES).map(wouldBeIgnored) };
      // A schema library fills its defaults whatever the policy says.
      return { ok: true, value: corrected.unfilled.map(splitPointer).reduce(without, parsed.value), changes };
    });
  }

  #reject(corrected: Corrected, isValid: boolean, mayWait: boolean): CheckVerdict | Promise<CheckVerdict> {
    const { value } = corrected;
    const issues = describeIssues(this.#shapes, corrected, isValid ? [] : this.#validator.issues(value));
    const { parse, explain = parse, stockMessage } = this.#reading;
    const rejection: CheckVerdict = { ok: false, issues };
    if (explain === undefined || !isObject(value) || issues.length === MAX_ISSUES) return rejection;
    const join = ({ issues: more = [] }: StandardResult): CheckVerdict => ({
      ok: false,
      issues: withRefinements(issues, more, value, stockMessage),
    });
    // Refinements may find more bad fields. If they choke on a bad value, the rejection stands as it is.
    try {
      const parsed = explain(value, mayWait);
      if (!(parsed instanceof Promise)) return join(parsed);
      const joined = parsed.then(join, () => rejection);
      return mayWait ? joined : rejection;
    } catch {
      return rejection;
    }
  }
}

function withDefaults(policy: unknown): Policy {
  const [fault] = policyFaults(policy);
  if (fault) throw new DeclarationError(fault.message);
  const { fields, ...given } = policy as Policy;
  const rules = Object.fromEntries(POLICY_KEYS.map((key) => [key, given[key] ?? POLICY_CHOICES[key][0]]));
  return JSON.parse(JSON.stringify({ ...rules, fields }));
}

function wouldBeIgnored(path: string): Issue {
  return {
    path,
    keyword: "anyOf",
    message: "would be ignored beside the other keys, so the call was not made",
  };
}

function tooDeep(): Issue {
  return { path: "", keyword: "maxDepth", message: `must not nest deeper than ${MAX_DEPTH} levels` };
}

/** A copy of `parent` that lacks the member at `keys`, or `parent` itself if it has none. */
function without(parent: unknown, [key = "", ...deeper]: string[]): unknown {
  const member = memberOf(parent as Json, key);
  if (member === undefined) return parent;
  const copy = (Array.isArray(parent) ? [...parent] : { ...(parent as object) }) as Record<string, unknown>;
  if (deeper.length === 0) delete copy[key];
  else setOwn(copy, key, without(member, deeper));
  return copy;
}
