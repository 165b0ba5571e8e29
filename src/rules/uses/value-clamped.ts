import { REPLY } from "../../run/uses.js";
import { kebab } from "../../samples/names.js";
import type { HitOf, Rule } from "../rule.js";
import { type FieldCall, type FollowedField, followedFields, mentions, sentAndOut } from "./followed.js";
import { actsAsOmitted } from "./value-swallowed.js";

type Hit = HitOf<"value-clamped">;

const PAGE_SIZE = /per-?page|page-?(size|len)|batch-?size/;

export const valueClamped: Rule<"value-clamped"> = {
  id: "value-clamped",
  severity: "warning",
  *check(subject) {
    for (const field of followedFields(subject)) {
      const prose = `${field.description}\n${subject.tool.description ?? ""}`;
      // A reply's count follows a limit only until the rows run out.
      if (field.use !== "forwarded" || field.place === REPLY) continue;
      yield* [...clampedNumber(field, prose), ...cutList(field, prose)];
    }
  },
};

function* clampedNumber(field: FollowedField, prose: string): Iterable<Hit> {
  // A total that goes out as a page size is met by asking for more pages.
  if (PAGE_SIZE.test(kebab(field.place ?? "")) && !PAGE_SIZE.test(field.name)) return;
  const isSwallowed = actsAsOmitted(field);
  const numbers = field.calls.filter(
    ({ sent, out }) => typeof sent === "number" && typeof out === "number" && !(sent === 0 && isSwallowed),
  );
  for (const direction of [1, -1]) {
    const beyond = (call: FieldCall, bound: number) => (Number(call.sent) - bound) * direction;
    const [extreme] = numbers.toSorted((a, b) => beyond(b, 0) - beyond(a, 0));
    const bound = Number(extreme?.out);
    const cut = numbers.filter((call) => beyond(call, bound) > 0);
    const isRounding = extreme !== undefined && !Number.isInteger(extreme.sent) && beyond(extreme, bound) < 1;
    if (extreme === undefined || cut.length === 0 || isRounding || cut.some(({ out }) => out !== bound))
      continue;
    // Nobody means anything by a count below 1, or by a negative one.
    const isFloor =
      direction < 0 &&
      (bound === 0 || bound === 1) &&
      field.shapes.every(({ minimum }) => minimum === undefined);
    if (isFloor || mentions(prose, bound)) continue;
    for (const call of cut) yield { path: field.path, trace: call.trace, facts: sentAndOut(call) };
  }
}

function* cutList({ path, calls, place }: FollowedField, prose: string): Iterable<Hit> {
  for (const { trace, sent, use } of calls) {
    const { itemsKept } = use;
    if (itemsKept === undefined || mentions(prose, itemsKept) || /\b(first|only one|single)\b/i.test(prose))
      continue;
    const facts = { before: String((sent as unknown[]).length), after: String(itemsKept), place };
    yield { path, trace, variant: "list", facts };
  }
}
