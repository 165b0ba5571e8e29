// Valid values that a handler changed or refused, for the rules that also judge them at its entry.
import { groupBy } from "../../common/group.js";
import { oncePer } from "../../common/once.js";
import { valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import { isNumeric } from "../../json/value.js";
import { DIRECT, type Trace } from "../../run/types.js";
import { REPLY } from "../../run/uses.js";
import { sentValue } from "../../run/values.js";
import { isNonAscii, isPunctuation, OFFSET } from "../../samples/use-probes.js";
import { typesOf } from "../../schema/shapes.js";
import type { HitOf, Subject } from "../rule.js";
import { type FieldCall, followedFields, sentAndOut } from "./followed.js";

const SAYS_PARSED = /\b(JSON|parsed|numeric|number|integer)\b/i;

const factsOf = (call: FieldCall) => ({ ...sentAndOut(call), shownBy: "action" });

/** A string that went out as another type, at a place where other strings stay strings. */
export function* parsedStringsInUse(subject: Subject): Iterable<HitOf<"meaning-changed">> {
  for (const { path, place, name, prose, shapes, calls } of followedFields(subject)) {
    const takesOnlyText = shapes.every((shape) =>
      typesOf(shape)?.every((type) => type === "string" || type === "null"),
    );
    if (place === REPLY || !takesOnlyText || SAYS_PARSED.test(prose)) continue;
    const parsed = calls.filter(
      ({ sent, out }) => typeof sent === "string" && sent !== "" && out != null && typeof out !== "string",
    );
    // Digits alone may be turned into a number on purpose, as for an id.
    const parsesAnyJson = parsed.some(({ out }) => typeof out === "object");
    if (!parsesAnyJson && (/(^|-)(ids?|port)$/.test(name) || /\bids?\b/i.test(prose))) continue;
    for (const call of parsed) {
      yield {
        path,
        trace: call.trace,
        severity: parsesAnyJson ? "error" : "warning",
        variant: "parsed",
        facts: factsOf(call),
      };
    }
  }
}

export function* changedValuesInUse(subject: Subject): Iterable<HitOf<"valid-changed">> {
  for (const { path, calls } of followedFields(subject)) {
    for (const call of calls) {
      const { trace, sent, out } = call;
      if (typeof sent === "bigint" && isNumeric(out) && out !== sent && Number(out) === Number(sent)) {
        yield { path, trace, severity: "note", variant: "rounded", facts: factsOf(call) };
      } else if (
        trace.scenario === "time-offset" &&
        typeof out === "string" &&
        lostOffset(sent as string, out)
      ) {
        yield { path, trace, variant: "offset", facts: factsOf(call) };
      }
    }
  }
}

/** The same clock time, now in UTC or in no zone. */
function lostOffset(sent: string, out: string): boolean {
  const clock = sent.slice(0, -OFFSET.length);
  return out.startsWith(clock) && /^(\.0+)?Z?$/.test(out.slice(clock.length));
}

/** Values that the schema itself names as allowed. */
const ADVERTISED = ["at-minimum", "at-maximum", "time-offset"];

const variedBy = oncePer(({ traces }: Subject) =>
  groupBy(
    traces.filter(({ valid, via }) => valid && via === DIRECT),
    ({ path }) => path,
  ),
);

const acted = ({ effects = [] }: Trace) => effects.length > 0;
const wasTaken = (trace: Trace) =>
  trace.outcome === "handled" && (acted(trace) || (trace.reply ?? "success") === "success");

/** Values that the handler failed on before any action, where it takes the field's other values. */
export function* refusalsInUse(subject: Subject): Iterable<HitOf<"valid-rejected">> {
  for (const [path, traces] of variedBy(subject)) {
    if (!path || !traces.some(wasTaken)) continue;
    // Where only the reply is seen, a number or a time may just name something that doesn't exist.
    const someActed = traces.some(acted);
    // An error that a value which was taken gets too is not about the value.
    const commonErrors = new Set(traces.filter(wasTaken).flatMap(({ detail }) => detail ?? []));
    for (const trace of traces) {
      const { scenario = "", reply = "success", outcome } = trace;
      if (outcome === "rejected" || reply === "success" || acted(trace)) continue;
      if (commonErrors.has(trace.detail ?? "")) continue;
      if (
        isNonAscii(scenario) ? isRefusedName(trace, subject) : !(someActed && ADVERTISED.includes(scenario))
      )
        continue;
      const before = stringifyExact(valueAt(sentValue(trace.sent), path) ?? null);
      yield { path, trace, variant: isNonAscii(scenario) ? "non-ascii" : "in-use", facts: { before } };
    }
  }
}

/** Refusing punctuation is no fault. A server that does has a rule for names, which other letters may break too. */
export function isRefusedName({ scenario, path }: Trace, subject: Subject): boolean {
  if (!isNonAscii(scenario)) return isPunctuation(scenario);
  const probes =
    variedBy(subject)
      .get(path)
      ?.filter((trace) => isPunctuation(trace.scenario)) ?? [];
  return probes.length === 0 || !probes.every(wasTaken);
}
