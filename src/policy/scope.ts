import { getOrCompute } from "../common/once.js";
import { splitPointer } from "../json/pointer.js";
import { type FieldPolicy, POLICY_KEYS, type Policy } from "./types.js";

/** In a path of `fields`: any item or key. */
export const ANY_KEY = "*";
/** In a path of an evidence record: begins what stands for a key that the schema doesn't know. */
export const UNKNOWN_KEY = "?";

interface Override {
  keys: string[];
  rules: FieldPolicy;
}

/** The policy in force at one field. Fields with the same rules, there and below, share one scope. */
export class Scope {
  readonly rules: FieldPolicy = {};
  readonly #below: Override[];
  readonly #children = new Map<string, Scope>();

  private constructor(overrides: Override[]) {
    for (const { rules } of overrides.filter(({ keys }) => keys.length === 0)) {
      for (const key of POLICY_KEYS) if (rules[key]) Object.assign(this.rules, { [key]: rules[key] });
    }
    this.#below = overrides.filter(({ keys }) => keys.length > 0);
  }

  static of(policy: Policy): Scope {
    const wildcards = ({ keys }: Override) => keys.filter((key) => key === ANY_KEY).length;
    const fields = Object.entries(policy.fields ?? {}).map(([path, rules]) => ({
      keys: splitPointer(path),
      rules,
    }));
    // Later ones win, so the most exact go last.
    return new Scope([{ keys: [], rules: policy }, ...fields.sort((a, b) => wildcards(b) - wildcards(a))]);
  }

  /** The keys or indexes right below that an override names. */
  get overriddenKeys(): string[] {
    return this.#below.flatMap(({ keys: [key = ANY_KEY] }) => (key === ANY_KEY ? [] : key));
  }

  child(key: string): Scope {
    if (this.#below.length === 0) return this;
    const name = this.#below.some(({ keys }) => keys[0] === key) ? key : ANY_KEY;
    return getOrCompute(this.#children, name, () => {
      const inherited = { keys: [], rules: this.rules };
      const own = this.#below
        .filter(({ keys }) => keys[0] === name || keys[0] === ANY_KEY)
        .map(({ keys, rules }) => ({ keys: keys.slice(1), rules }));
      return new Scope([inherited, ...own]);
    });
  }

  /** Equal for scopes that decide alike, here and below. */
  get signature(): string {
    return JSON.stringify([POLICY_KEYS.map((key) => this.rules[key]), this.#below]);
  }
}

/** What `policy` decides at a pointer. A deeper override wins, and then one with fewer `*`. */
export function policyAt(policy: Policy, path: string): FieldPolicy {
  return splitPointer(path).reduce((scope, key) => scope.child(key), Scope.of(policy)).rules;
}
