// A default that the handler puts in shows in no schema, so the draft asks people whether it is meant.
import { splitPointer, valueAt } from "../json/pointer.js";
import { parseExact, stringifyExact } from "../json/text.js";
import type { Json } from "../json/value.js";
import { MASK } from "../privacy/secrets.js";
import type { Effect, Tool, Trace } from "../run/types.js";
import { receivedValue, sentValue } from "../run/values.js";
import { defaultOf, fieldAt } from "../schema/fields.js";
import { shapesOf } from "../trace/behaviour.js";
import { asText } from "../trace/effects/call-effects.js";
import { outlineOf } from "../trace/effects/outline.js";
import { useAt } from "../trace/uses/in-use.js";
import type { draft } from "../wording/en/draft.js";
import { literal } from "./variables.js";
import { scalar } from "./yaml.js";

/** Comments to go under the tool's `cases`. `traces` are its direct ones. */
export function defaultLines(tool: Tool, traces: Trace[], words: typeof draft): string[] {
  return (tool.fields ?? []).flatMap(({ path, place = "", whenMissing }) => {
    const trace = traces.find(
      (each) => each.valid && useAt(each, path)?.value && valueAt(sentValue(each.made), path) === undefined,
    );
    if (whenMissing === undefined || whenMissing === "null" || trace === undefined) return [];
    const value = parseExact(whenMissing);
    const isTheHandlers = valueAt(receivedValue(trace.received ?? "{}"), path) === undefined;
    const advertised =
      defaultOf(fieldAt(shapesOf(tool).advertised, path, sentValue(trace.made)).shapes) ?? undefined;
    if (advertised === undefined ? !isTheHandlers : asText(advertised) === asText(value)) return [];
    const said = words.defaultInUse(
      path.slice(1),
      whenMissing,
      place,
      advertised === undefined ? undefined : stringifyExact(advertised),
    );
    const action = trace.effects?.[useAt(trace, path)?.action ?? -1];
    const out = action && !trace.masked && !whenMissing.includes(MASK) && actionWith(action, place, value);
    if (!out) return [`# DECIDE. ${said}`];
    const id = scalar(`default-${splitPointer(path).join("-").replaceAll(":", "-")}`);
    const send = trace.made ?? "{}";
    return [
      `# DECIDE. ${said} ${words.agreeDefault}`,
      literal(`# - { id: ${id}, send: ${send}, out: [${out}] }`),
    ];
  });
}

/** An entry of `out` that has `value` at `place`, where a pattern can say that. */
function actionWith(action: Effect, place: string, value: Json): string | undefined {
  if (action.kind !== "http") return undefined;
  const [request] = outlineOf(action).split("?");
  const [, part, name = ""] = /^(query|form|body) (.+)$/s.exec(place) ?? [];
  if (part === "query") return JSON.stringify(`${request}?${new URLSearchParams({ [name]: asText(value) })}`);
  const keys = part === "form" ? [name] : splitPointer(`/${name}`);
  if (part === undefined || keys.some((key) => /^\d+$/.test(key))) return undefined;
  const body = keys.reduceRight<Json>((inner, key) => ({ [key]: inner }), value);
  return `{ request: ${JSON.stringify(request)}, body: ${stringifyExact(body)} }`;
}
