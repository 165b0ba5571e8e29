// The list of the tools and fields that a cause touches.
import { groupBy } from "../common/group.js";
import { printable } from "../common/printable.js";
import { type Cause, locationsOf } from "./causes.js";
import { firstThatFit, joined, someOf, unique } from "./lists.js";
import type { Words } from "./options.js";

/**
 * "get, put (id); list (page, size)", where that fits `room` characters, and otherwise the tools and
 * the fields apart. Undefined where the example says it all. `spell` marks a name up.
 */
export function touchedList({ touched }: Cause, room: number, words: Words, spell: (name: string) => string) {
  const fields = touched.flatMap((each) => each.fields);
  if (touched.length < 2 && fields.length < 2) return undefined;
  const names = (list: string[]) => list.map(spell).join(", ");
  const alike = groupBy(touched, (each) => JSON.stringify(each.fields.toSorted()));
  const whole = [...alike.values()]
    .map((group) => {
      const [tools, own] = [names(group.map(({ tool }) => tool)), names(group[0].fields)];
      return own ? `${tools} (${own})` : tools;
    })
    .join("; ");
  if (whole.length <= room) return whole;
  const tools = firstThatFit(
    touched.map(({ tool }) => spell(tool)),
    room * 1.5,
    words,
  ).join(", ");
  const distinct = firstThatFit(unique(fields).map(spell), room / 3, words).join(", ");
  return distinct ? words.fieldsIn(distinct, tools) : tools;
}

/** "key-dropped search, list: An old host needs it" */
export function acceptedText(cause: Cause, words: Words, most = 3): string {
  const where = printable(someOf(locationsOf(cause), most, words));
  return `${joined([cause.rules.join(", "), where])}: ${cause.accepted}`;
}
