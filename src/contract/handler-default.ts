// A policy is kept if the value in use is the agreed one, even where it is the handler that puts it in.
import { valueAt } from "../json/pointer.js";
import { parseExact } from "../json/text.js";
import { type Json, sameValue } from "../json/value.js";
import { DIRECT, type Tool, type Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import { asText } from "../trace/effects/call-effects.js";
import { useAt } from "../trace/uses/in-use.js";

/** `other` is a value that the handler was seen to put in. `none`: it puts in nothing that was seen. */
export type HandlerDefault = { is: "agreed" | "none" | "unseen" } | { is: "other"; value: Json };

/** What the handler does when it gets no value at `path`. `traces` are all of the tool's. */
export function handlerDefault(tool: Tool, traces: Trace[], path: string, agreed: Json): HandlerDefault {
  const field = tool.fields?.find((each) => each.path === path);
  if (field === undefined || field.use === "not-seen") return { is: "unseen" };
  const callWith = (value: Json | undefined) => {
    const trace = traces.find(
      (each) =>
        each.via === DIRECT &&
        each.origin === "generated" &&
        useAt(each, path) &&
        sameValue(valueAt(sentValue(each.sent), path), value),
    );
    const use = trace && useAt(trace, path);
    return use && { value: use.value, actsAs: use.sameAs ?? trace.sample };
  };
  const [omitted, explicit] = [callWith(undefined), callWith(agreed)];
  if (omitted && omitted.actsAs === explicit?.actsAs) return { is: "agreed" };
  if (field.whenMissing === undefined)
    return { is: explicit || field.use !== "influences" ? "none" : "unseen" };
  const value = parseExact(field.whenMissing);
  // The agreed value may be mapped on its way out, as to a code.
  const isAgreed = asText(value) === asText(agreed) || field.whenMissing === explicit?.value;
  return isAgreed ? { is: "agreed" } : { is: "other", value };
}
