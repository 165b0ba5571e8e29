// What a trace shows about a business or permission check.
import { differences } from "../json/changes.js";
import { splitPointer } from "../json/pointer.js";
import type { ContractCase, ContractSummary, Effect, Tool, Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import { matchesAction } from "../stand-in/patterns.js";
import { outlineOf } from "../trace/effects/outline.js";
import { isWrite } from "../trace/uses/in-use.js";
import { isListed } from "./actions.js";
import { isProgrammingError } from "./programming-errors.js";

export type Permission =
  /** `control` is the success that tells it from a server that fails every call. */
  | { seen: "refused"; control?: Trace }
  | { seen: "allowed" }
  | { seen: "program-error" }
  /** It ended in an error, after a write that a successful call made too. */
  | { seen: "wrote"; write: Effect }
  /** The handler went by an answer that the stand-in made up. */
  | { seen: "made-up"; action: Effect }
  | { seen: "nothing" };

/** One tool's business and permission checks, as its direct traces show them. */
export class Permissions {
  constructor(
    readonly tool: Tool,
    readonly traces: Trace[],
    readonly backend: ContractSummary["backend"] = [],
  ) {}

  of(trace: Trace, { refusal, out = [] }: ContractCase): Permission {
    const { outcome, reply, steps, detail = "" } = trace;
    if (outcome === "refused") return { seen: "refused", control: this.#controlFor(trace) };
    if (outcome !== "handled" && outcome !== "error") return { seen: "nothing" };
    if (reply === undefined) {
      const wasAuthorized = steps.some(
        ({ stage, verdict }) => stage === "authorized" && verdict === "passed",
      );
      // In the sandbox the handler ran, and may have had a check of its own to come.
      return { seen: wasAuthorized && this.#modeOf(trace) === "dry-run" ? "allowed" : "nothing" };
    }
    const madeUp = (trace.effects ?? []).filter((action) => !this.#answerTo(action, trace));
    const lookup = madeUp.find((action) => action.kind !== "file" && !isWrite(action, this.tool));
    if (reply === "success") return lookup ? { seen: "made-up", action: lookup } : { seen: "allowed" };

    const control = this.#controlFor(trace);
    const successes = this.traces.filter((each) => each === control || each.reply === "success");
    const work = new Set(successes.flatMap((each) => this.#writesOf(each)).map((each) => outlineOf(each)));
    const write = this.#writesOf(trace).find((each) => work.has(outlineOf(each)) && !isListed(out, each));
    if (refusal !== undefined && saysRefusal(trace, refusal))
      return write ? { seen: "wrote", write } : { seen: "refused", control };
    if (lookup) return { seen: "made-up", action: lookup };
    if (write) return { seen: "wrote", write };
    if (!isProgrammingError(detail)) return { seen: "refused", control };
    return madeUp[0] ? { seen: "made-up", action: madeUp[0] } : { seen: "program-error" };
  }

  #modeOf({ mode = this.tool.mode }: Trace) {
    return mode;
  }

  #answerTo(action: Effect, { principal }: Trace) {
    return this.backend?.find(({ when, as = principal }) => as === principal && matchesAction(when, action));
  }

  /** A write that the contract's back end turns away has changed nothing. */
  #writesOf(trace: Trace): Effect[] {
    return (trace.effects ?? []).filter((action) => {
      const { status = 0 } = this.#answerTo(action, trace) ?? {};
      const wasTurnedAway = action.kind === "http" ? status >= 400 : status !== 0 && status !== 200;
      return isWrite(action, this.tool) && !wasTurnedAway;
    });
  }

  /** The same arguments from another caller, or the same caller with one argument changed. */
  #controlFor(refusal: Trace): Trace | undefined {
    const refused = sentValue(refusal.made);
    const succeeded = (trace: Trace) => {
      if (trace.sample === refusal.sample || trace.valid === false) return false;
      if (this.#modeOf(trace) === "live") return trace.reply === "success";
      // If the refusal came before the handler, reaching the handler is enough.
      if (refusal.outcome === "refused") return trace.outcome === "handled";
      if (this.#modeOf(trace) !== this.#modeOf(refusal)) return false;
      // A handler that has done its work may still stumble over the stand-in's answer to it.
      return (
        trace.reply === "success" || this.#writesOf(trace).some((write) => !this.#answerTo(write, trace))
      );
    };
    const isControl = (trace: Trace) => {
      if (!succeeded(trace)) return false;
      const changed = new Set(
        differences(refused, sentValue(trace.made)).map(({ path }) => splitPointer(path)[0]),
      );
      if (trace.principal !== refusal.principal) return changed.size === 0;
      // In a stored run, the one argument that differs may be masked.
      return (
        changed.size === 1 || (changed.size === 0 && trace.origin === "case" && trace.masked !== undefined)
      );
    };
    const rank = ({ reply, origin }: Trace) =>
      2 * Number(reply !== "success" && refusal.outcome !== "refused") + Number(origin !== "case");
    return this.traces.toSorted((a, b) => rank(a) - rank(b)).find(isControl);
  }
}

/** Text that is pasted into a contract may have other spaces, or decomposed Korean. */
export function saysRefusal({ detail = "" }: Trace, refusal: string): boolean {
  const plain = (text: string) => text.normalize("NFC").replace(/\s+/g, " ").trim();
  return plain(detail).includes(plain(refusal));
}

/** A refusal says nothing about permissions if the arguments were invalid too. */
export function isWellFormed({ valid, formatValid, steps }: Trace): boolean {
  const validated = steps.findLast((step) => step.stage === "validated");
  return validated ? validated.verdict === "passed" : valid === true && formatValid !== false;
}
