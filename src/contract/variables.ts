import { getOwn } from "../json/value.js";
import type { YamlFile } from "./yaml.js";

export const OWN_PREFIX = "ARGPROOF_";

const VARIABLE = /(\$?)\$\{([^{}]*)\}/g;

/** A contract may come from a supplier, so it reads only the variables that its user meant for it. */
export class Variables {
  /** Every value that was put in. */
  readonly values = new Set<string>();
  readonly names = new Set<string>();

  constructor(
    readonly file: YamlFile,
    readonly allowed: string[],
  ) {}

  /** For a server's or principal's settings, where any `${NAME}` is meant as a variable. */
  expand(text: string, pointer: string): string {
    return this.#replace(text, pointer, (whole, name) =>
      this.file.fail(
        pointer,
        `${whole} expands only if it begins ${OWN_PREFIX} or is named with --env ${name}.`,
      ),
    );
  }

  /** For arguments, where other text in `${…}` may be what the tool is to get. */
  expandArguments(pointer: string): string {
    return this.file.jsonAt(pointer, (text) => this.#replace(text, pointer, (whole) => whole));
  }

  #replace(text: string, pointer: string, otherwise: (whole: string, name: string) => string): string {
    return text.replace(VARIABLE, (whole, escaped: string, name: string) => {
      if (escaped) return whole.slice(1);
      if (!name.startsWith(OWN_PREFIX) && !this.allowed.includes(name)) return otherwise(whole, name);
      const value = getOwn(process.env, name);
      // CI gives a secret that it lacks as an empty string.
      if (!value) this.file.fail(pointer, `the variable ${name} is ${value === "" ? "empty" : "not set"}.`);
      this.values.add(value);
      this.names.add(name);
      return value;
    });
  }
}

/** Text in which nothing will be taken for a variable. */
export function literal(text: string): string {
  return text.replace(/\$\{[^{}]*\}/g, "$$$&");
}
