import type { Value } from "./values.js";

/** What the scopes within one function's source share. */
export interface FunctionSource {
  /** Names that are assigned somewhere, or declared with `var`. Nothing is certain of their values. */
  reassigned: Set<string>;
  /** The value of a variable from outside the function. */
  outer(name: string): Value;
}

interface Variable {
  value?: Value;
  /** It was looked up before it was bound, as by a callback that is written above its declaration. */
  wasRead?: boolean;
}

export class Scope {
  readonly #variables: Map<string, Variable>;

  constructor(
    readonly source: FunctionSource,
    names: string[],
    /** What the enclosing function may return. */
    readonly returned: Value[],
    readonly parent?: Scope,
  ) {
    this.#variables = new Map(names.map((name) => [name, {}]));
  }

  block(names: string[]): Scope {
    return new Scope(this.source, names, this.returned, this);
  }

  lookUp(name: string): Value {
    const variable = this.#variables.get(name);
    if (variable) variable.wasRead = true;
    const value = variable ? variable.value : (this.parent?.lookUp(name) ?? this.#outer(name));
    return this.#isFollowable(name, value) ? value : undefined;
  }

  /** False where the value can't be followed through the variable. */
  bind(name: string, value: Value): boolean {
    const variable = this.#variables.get(name);
    if (!variable || variable.wasRead || variable.value || !this.#isFollowable(name, value)) return false;
    variable.value = value;
    return true;
  }

  #outer(name: string): Value {
    return this.parent ? undefined : this.source.outer(name);
  }

  #isFollowable(name: string, value: Value): boolean {
    return value?.kind === "argument" || !this.source.reassigned.has(name);
  }
}
