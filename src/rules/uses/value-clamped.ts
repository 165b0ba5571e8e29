import { isObject } from "../../json/value.js";
import type { Tool } from "../../run/types.js";
import { REPLY } from "../../run/uses.js";
import { receivedValue, sentValue } from "../../run/values.js";
import { kebab } from "../../samples/names.js";
import { isWrite } from "../../trace/uses/in-use.js";
import type { HitOf, Rule } from "../rule.js";
import { type FieldCall, type FollowedField, followedFields, mentions, sentAndOut } from "./followed.js";
import { swallowsZero } from "./value-swallowed.js";

type Hit = HitOf<"value-clamped">;

const PAGE_SIZE = /per-?page|page-?(size|len)|batch-?size/;
const RESULT_COUNT = /(^|-)(limit|max|count|top|results)(-|$)/;
const SAYS_TOTAL = /\b(total|in all|overall|across (all )?pages)\b/i;
const SAYS_PAGED = /\bauto\w*[- ]pagina|\b(paginat|pages)[^.]{0,30}automatic/i;
const WITH_UNIT =
  /\b(\d+|an?|one) ?(?:(?:s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?|[kmg]i?b)\b|초|분|시간)/gi;
/** Between the units of time, and between those of size. */
const UNIT_FACTORS = [24, 60, 1000, 1024, 1440, 3600, 60_000, 86_400, 1e6, 2 ** 20];

export const valueClamped: Rule<"value-clamped"> = {
  id: "value-clamped",
  severity: "warning",
  *check(subject) {
    for (const field of followedFields(subject)) {
      const prose = `${field.description}\n${subject.tool.description ?? ""}`;
      // A reply's count follows a limit only until the rows run out.
      if (field.use !== "forwarded" || field.place === REPLY) continue;
      yield* [...clampedNumber(field, prose, subject.tool), ...cutList(field, prose, subject.tool)];
    }
  },
};

function* clampedNumber(field: FollowedField, prose: string, tool: Tool): Iterable<Hit> {
  // A total that goes out as a page size is met by asking for more pages.
  const isPaged =
    PAGE_SIZE.test(kebab(field.place ?? "")) || SAYS_TOTAL.test(field.prose) || SAYS_PAGED.test(prose);
  if (isPaged && !PAGE_SIZE.test(field.name)) return;
  const isSwallowed = swallowsZero(field);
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
    // A handler may ask for more results than it gives back, which an empty answer can't show.
    const fetchesMore = direction < 0 && bound > 1 && RESULT_COUNT.test(field.name) && isRead(extreme, tool);
    if (isFloor || fetchesMore || mentions(prose, bound) || mentionsInAnotherUnit(prose, bound)) continue;
    const isSplit = numbers.some(
      (call) => call.out === call.sent && actionCount(call) < actionCount(extreme),
    );
    if (isSplit || isAnotherArgument(bound, extreme)) continue;
    for (const call of cut) yield { path: field.path, trace: call.trace, facts: sentAndOut(call) };
  }
}

const actionCount = ({ trace }: FieldCall) => trace.effects?.length ?? 0;
const isRead = ({ effect }: FieldCall, tool: Tool) => effect !== undefined && !isWrite(effect, tool);

/** As "at most 30s" names 30000. */
function mentionsInAnotherUnit(prose: string, bound: number): boolean {
  return [...prose.matchAll(WITH_UNIT)].some(([, amount]) =>
    UNIT_FACTORS.includes(bound / (Number(amount) || 1)),
  );
}

/** As a range's start is kept below its end. */
function isAnotherArgument(bound: number, { trace, use }: FieldCall): boolean {
  const all = trace.received === undefined ? sentValue(trace.sent) : receivedValue(trace.received);
  return (
    isObject(all) && Object.entries(all).some(([key, value]) => value === bound && `/${key}` !== use.path)
  );
}

function* cutList({ path, calls, place }: FollowedField, prose: string, tool: Tool): Iterable<Hit> {
  for (const call of calls) {
    const { trace, sent, use } = call;
    const { itemsKept } = use;
    if (itemsKept === undefined || mentions(prose, itemsKept) || /\b(first|only one|single)\b/i.test(prose))
      continue;
    // A handler that looks its items up one by one may have stopped at the stand-in's answer.
    if (itemsKept === 1 && (place === "path" || place === "host") && isRead(call, tool)) continue;
    const facts = { before: String((sent as unknown[]).length), after: String(itemsKept), place };
    yield { path, trace, variant: "list", facts };
  }
}
