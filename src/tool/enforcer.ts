// Checks calls against the schemas that a server lists. `enforce` runs it inside the server, `guard` in front.
import { messageOf } from "../common/errors.js";
import { didYouMean } from "../json/nearest.js";
import { getOwn, isObject } from "../json/value.js";
import { overlayPolicy } from "../policy/overlay.js";
import type { Policy } from "../policy/types.js";
import type { AuditedCall } from "./audit-hook.js";
import { Checker, type CheckVerdict } from "./checker.js";
import { type CallOptions, evidenceWriter, type WriteEvidence } from "./evidence.js";
import { rejectionText, uncheckedText } from "./rejection.js";

export interface AdvertisedTool {
  name: string;
  inputSchema?: unknown;
  _meta?: Record<string, unknown>;
}

export interface CallParams {
  name?: unknown;
  arguments?: unknown;
  task?: unknown;
  _meta?: Record<string, unknown>;
}

export interface EnforcerOptions extends CallOptions {
  policy?: Policy | undefined;
  /** By tool name, each laid over `policy`. */
  tools?: Record<string, Policy> | undefined;
  /** Whether the server's own validator fills this tool's defaults, which it may compute for each call. */
  fillsOwnDefaults?(tool: string): boolean;
  /** Gets what the server's operator must hear of. */
  warn(problem: string): void;
}

export type Decision =
  /** `arguments` is the very value that was sent, unless it was corrected. */
  | { passes: true; arguments: unknown }
  /** `asError` is set where the protocol has no place for an `isError` result. */
  | { passes: false; text: string; asError: boolean };

interface Known {
  listed: AdvertisedTool;
  /** Made on first use. Null where the schema can't be compiled. */
  compiled?: { checker: Checker; writeEvidence: WriteEvidence | undefined } | null;
}

const MAX_PAGES = 1000;

export class Enforcer {
  readonly #options: EnforcerOptions;
  readonly #tools = new Map<unknown, Known>();
  #listChanges = 0;
  #hasSoughtTypos = false;

  constructor(options: EnforcerOptions) {
    this.#options = options;
  }

  knows(tool: unknown): boolean {
    return this.#tools.has(tool);
  }

  listed(tool: unknown): AdvertisedTool | undefined {
    return this.#tools.get(tool)?.listed;
  }

  /** The server said that its tools have changed. */
  forget(): void {
    this.#tools.clear();
    this.#listChanges++;
  }

  /** Call it as a `tools/list` goes out, and give the result to what it returns. A page that may be stale is ignored. */
  expectPage(): (page: unknown) => void {
    const listChanges = this.#listChanges;
    return (page) => {
      if (listChanges !== this.#listChanges || !isObject(page)) return;
      this.#learn(toolsIn(page));
      if (!page.nextCursor) this.#warnOfTypos();
    };
  }

  /** Lists every page, then runs `decideWaiting` for the calls that needed the list. Throws if listing fails. */
  async relist<T>(listPage: (cursor?: string) => Promise<unknown>, decideWaiting: () => T): Promise<T> {
    const listChanges = this.#listChanges;
    const pages: AdvertisedTool[][] = [];
    const asked = new Set<string | undefined>();
    // Some servers end the list with an empty cursor, and then refuse it or repeat the first page.
    for (let cursor: string | undefined; !asked.has(cursor); ) {
      if (asked.add(cursor).size > MAX_PAGES) throw new Error(`it has more than ${MAX_PAGES} pages`);
      const listing = listPage(cursor);
      const page = await (cursor === "" ? listing.catch(() => undefined) : listing);
      pages.push(toolsIn(page));
      cursor = isObject(page) && typeof page.nextCursor === "string" ? page.nextCursor : undefined;
    }
    this.#tools.clear();
    this.#learn(pages.flat());
    this.#warnOfTypos();
    try {
      return decideWaiting();
    } finally {
      // The list changed while it was read. It was current for the calls that waited, and is not for later ones.
      if (listChanges !== this.#listChanges) this.#tools.clear();
    }
  }

  /** Undefined where the tool is not listed, or its schema can't be compiled. */
  checkerOf(tool: unknown): Checker | undefined {
    return this.#compiled(tool)?.checker;
  }

  decide(params: CallParams, audit?: AuditedCall): Decision {
    const name = String(params.name);
    if (!this.knows(params.name)) {
      const hint = didYouMean(name, this.#tools.keys() as Iterable<string>);
      return { passes: false, text: `Tool ${name.slice(0, 200)} not found.${hint}`, asError: true };
    }
    const compiled = this.#compiled(name);
    if (!compiled) return refusal(params, "The server's schema for it is broken, so no call can succeed.");
    const { checker, writeEvidence } = compiled;
    // Some hosts write null for a call with no arguments, which some servers take.
    const sent = params.arguments ?? {};
    const corrected = checker.correct(sent);
    // JSON Schema alone has nothing to wait for.
    const verdict = checker.validate(corrected, false) as CheckVerdict;
    if (corrected?.changes.length) audit?.corrected(corrected.value, corrected.changes);
    audit?.enforced(sent, verdict.ok ? verdict : undefined);
    if (!verdict.ok) {
      writeEvidence?.({ reason: "invalid-arguments", corrected, issues: verdict.issues }, params._meta);
      return { passes: false, text: rejectionText(name, verdict.issues), asError: params.task !== undefined };
    }
    writeEvidence?.({ reason: "valid", corrected }, params._meta);
    return { passes: true, arguments: verdict.value === sent ? params.arguments : verdict.value };
  }

  /** The decision on a call that waited for a listing that failed. */
  listingFailed(params: CallParams, error: unknown): Decision {
    this.#options.warn(`A call was refused, because the server's tools can't be listed: ${messageOf(error)}`);
    return refusal(params, "The server did not list its tools.");
  }

  #learn(tools: AdvertisedTool[]): void {
    for (const listed of tools) this.#tools.set(listed.name, { listed });
  }

  /** A misspelled tool or path would leave a field under the wrong policy. It may also be a tool that comes later. */
  #warnOfTypos(): void {
    if (this.#hasSoughtTypos) return;
    this.#hasSoughtTypos = true;
    const { policy, tools = {}, warn } = this.#options;
    const names = [...this.#tools.keys()] as string[];
    const checkFields = (fields: object | undefined, among: string[], whose: string) => {
      for (const path of Object.keys(fields ?? {})) {
        if (!among.some((name) => this.checkerOf(name)?.hasField(path)))
          warn(`The policy names ${JSON.stringify(path)}, but ${whose} such field.`);
      }
    };
    checkFields(policy?.fields, names, "no listed tool has any");
    for (const [name, { fields }] of Object.entries(tools)) {
      if (this.knows(name)) checkFields(fields, [name], `${name} has no`);
      else
        warn(
          `The policy names the tool ${JSON.stringify(name)}, which is not listed.${didYouMean(name, names)}`,
        );
    }
  }

  #compiled(tool: unknown): Known["compiled"] {
    const known = this.#tools.get(tool);
    if (known === undefined || known.compiled !== undefined) return known?.compiled;
    const { name, inputSchema } = known.listed;
    const { policy = {}, tools, fillsOwnDefaults, warn } = this.#options;
    try {
      const own = overlayPolicy(policy, getOwn(tools, name));
      const checker = Checker.ofAdvertised(inputSchema, own, fillsOwnDefaults?.(name));
      known.compiled = { checker, writeEvidence: evidenceWriter(name, checker, this.#options) };
    } catch (error) {
      warn(
        `Calls to ${JSON.stringify(name)} are refused, because they can't be checked. ${messageOf(error)}`,
      );
      known.compiled = null;
    }
    return known.compiled;
  }
}

export function refusal({ name, task }: CallParams, why: string): Decision & { passes: false } {
  return { passes: false, text: `${uncheckedText(String(name))} ${why}`, asError: task !== undefined };
}

function toolsIn(page: unknown): AdvertisedTool[] {
  const tools: unknown[] = isObject(page) && Array.isArray(page.tools) ? page.tools : [];
  return tools.filter((tool): tool is AdvertisedTool => isObject(tool) && typeof tool.name === "string");
}
