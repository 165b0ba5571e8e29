// Correct, then validate. The advertised schema is enforced first, so `.catch` or `z.coerce` can't let more in.
import { memberOf, splitPointer } from "../json/pointer.js";
import { isObject, isTooDeep, type Json, MAX_DEPTH, setOwn } from "../json/value.js";
import { type Corrected, Corrector } from "../policy/correct.js";
import { policyFaults, policyPathFaults } from "../policy/faults.js";
import { Scope } from "../policy/scope.js";
import { POLICY_CHOICES, POLICY_KEYS, type Policy } from "../policy/types.js";
import { Shapes } from "../schema/shapes.js";
import { compileValidator, type Validator } from "../schema/validator.js";
import type { DeclaredWith } from "./audit-hook.js";
import { JSON_SCHEMA, readDeclaration } from "./declarations/read.js";
import { ComputedDefaults, DeclarationError, NEEDS_ASYNC, type Reading } from "./declarations/reading.js";
import { listingOf } from "./listing.js";
import { describeIssues, MAX_ISSUES, withRefinements } from "./rejection.js";
import type { CheckResult, Issue, ObjectSchema, StandardResult } from "./types.js";
import { viewOf } from "./view.js";

type Result = CheckResult<unknown>;

export class Checker {
  /** With every key set. */
  readonly policy: Policy;
  readonly #shapes: Shapes;
  readonly listSchema: () => ObjectSchema;
  readonly #reading: Reading;
  readonly corrector: Corrector;
  readonly #validator: Validator;
  /** Only a recursive schema, or `uniqueItems`, follows a value to any depth. */
  readonly #mayRecurse: boolean;

  constructor(declared: unknown, policy: unknown = {}) {
    const defaults = new ComputedDefaults();
    this.policy = withDefaults(policy);
    this.#reading = readDeclaration(declared, "input", defaults);
    this.#shapes = new Shapes(this.#reading.schema);
    const [fault] = policyPathFaults(this.policy, this.#shapes);
    if (fault) throw new DeclarationError(fault.message);

    // A schema library knows best what its own formats mean.
    const formats = this.#reading.validator === JSON_SCHEMA;
    const scope = Scope.of(this.policy);
    this.listSchema = listingOf(this.#shapes, scope, defaults, formats);
    const { schema, paths } = viewOf(this.#shapes, scope, "enforced");
    for (const node of paths.keys()) {
      // A base64 pattern overflows the stack on a large file. The schema library checks it without one.
      if (this.#reading.parse && node.contentEncoding !== undefined) delete node.pattern;
    }
    const { $schema } = this.listSchema();
    this.#validator = compileValidator({ ...schema, $schema: String($schema), type: "object" }, { formats });
    this.#mayRecurse = [...paths.keys()].some((node) => node.$ref !== undefined || node.uniqueItems);
    this.corrector = new Corrector(this.policy, this.#shapes, (ways) =>
      defaults.makerOf(ways.find((way) => way.default !== undefined)),
    );
  }

  get declaredWith(): DeclaredWith {
    return this.#reading;
  }

  check(args: unknown): Result {
    const result = this.validate(this.correct(args), false);
    if (!(result instanceof Promise)) return result;
    result.catch(() => {});
    throw new TypeError(NEEDS_ASYNC);
  }

  /** Undefined where the arguments nest too deep to look at. */
  correct(args: unknown = {}): Corrected | undefined {
    return this.#mayRecurse && isTooDeep(args) ? undefined : this.corrector.correct(args as Json);
  }

  validate(corrected: Corrected | undefined, mayWait: boolean): Result | Promise<Result> {
    if (corrected === undefined) return { ok: false, issues: [tooDeep()] };
    const { value, changes, unknownKeys } = corrected;
    const isValid = this.#validator.accepts(value);
    if (!isValid || unknownKeys.length > 0) return this.#reject(corrected, isValid, mayWait);
    const { parse } = this.#reading;
    if (parse === undefined) return { ok: true, value, changes };
    return whenReady(parse(value, mayWait), (parsed): Result => {
      if (parsed.issues) return { ok: false, issues: withRefinements([], parsed.issues, value) };
      // A schema library fills its defaults whatever the policy says.
      return { ok: true, value: corrected.unfilled.map(splitPointer).reduce(without, parsed.value), changes };
    });
  }

  #reject(corrected: Corrected, isValid: boolean, mayWait: boolean): Result | Promise<Result> {
    const { value } = corrected;
    const issues = describeIssues(this.#shapes, corrected, isValid ? [] : this.#validator.issues(value));
    const { parse, explain = parse, stockMessage } = this.#reading;
    const rejection: Result = { ok: false, issues };
    if (explain === undefined || !isObject(value) || issues.length === MAX_ISSUES) return rejection;
    const join = ({ issues: more = [] }: StandardResult): Result => ({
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

function whenReady<T, U>(value: T | Promise<T>, next: (value: T) => U): U | Promise<U> {
  return value instanceof Promise ? value.then(next) : next(value);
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
