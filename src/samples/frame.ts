/** The text on both sides of one value in the arguments. */
export interface Around {
  before: string;
  after: string;
}

/**
 * The text of an object or array within the arguments, ready to be cut at any member. Slices and joins of
 * strings share their characters, so a sample costs the same however large its base is.
 */
export class Frame {
  readonly #open: string;
  readonly #close: string;
  readonly #members: string;
  /** Where each member starts in that text, and where one more would. */
  readonly #starts = [0];

  constructor(outer: Around, [open, close]: "{}" | "[]", members: string[]) {
    this.#open = outer.before + open;
    this.#close = close + outer.after;
    this.#members = members.join(",");
    for (const member of members) this.#starts.push((this.#starts.at(-1) as number) + member.length + 1);
  }

  /** Around the member at `index`, or around a new last one. */
  around(index?: number): Around {
    const members = this.#members;
    if (index === undefined) return { before: this.#open + members + (members && ","), after: this.#close };
    const [start, next] = this.#span(index);
    return { before: this.#open + members.slice(0, start), after: members.slice(next - 1) + this.#close };
  }

  without(index?: number): string {
    const members = this.#members;
    if (index === undefined) return this.#open + members + this.#close;
    const [start, next] = this.#span(index);
    const head = members.slice(0, next > members.length ? Math.max(start - 1, 0) : start);
    return this.#open + head + members.slice(next) + this.#close;
  }

  #span(index: number): [start: number, next: number] {
    return [this.#starts[index] as number, this.#starts[index + 1] as number];
  }
}
