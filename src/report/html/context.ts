import { createHash } from "node:crypto";
import { isRefusal } from "../../acceptance/explain.js";
import { getOrCompute } from "../../common/once.js";
import { shellLine } from "../../common/shell.js";
import { replaySource } from "../../run/replay-line.js";
import type { Mode, Run, Trace } from "../../run/types.js";
import { type Cause, causesOf } from "../causes.js";
import { unique } from "../lists.js";
import { markup, type Part } from "../markup.js";
import { type ReportOptions, WORDS, type Words } from "../options.js";
import type { PageData, Replaying } from "./view.js";

/** What the parts of one page share. */
export class PageContext {
  readonly words: Words;
  readonly causes: Cause[];
  readonly replaying: Replaying;
  readonly selections: PageData["selections"] = {};
  readonly #modes: Map<string, Mode | "skipped">;
  readonly #keys = new Map<string, string>();
  readonly #ids = new Map<object, string>();
  readonly #timesTaken = new Map<string, number>();

  constructor(
    readonly run: Run,
    readonly options: ReportOptions,
  ) {
    const words = WORDS[options.language];
    const source = replaySource(run.source.args);
    const variables = unique([...(run.contract?.variables ?? []), ...source.variables]);
    this.words = words;
    this.causes = causesOf(run, options.language);
    this.#modes = new Map(run.tools.map(({ name, mode }) => [name, mode]));
    this.replaying = {
      source,
      note: variables.length > 0 ? words.page.needsVariables(variables.join(", ")) : undefined,
      labels: { replay: words.replay, copy: words.page.copy, copied: words.page.copied },
    };
  }

  /** Stands for any name in an id or attribute. It is the same in every run and language, so links last. */
  keyOf(name: string): string {
    const key = this.#keys.get(name) ?? createHash("sha256").update(name).digest("hex").slice(0, 10);
    this.#keys.set(name, key);
    return key;
  }

  /** `wanted`, with a number after it where another item has taken that id. */
  uniqueId(item: object, wanted: string): string {
    return getOrCompute(this.#ids, item, () => {
      const times = (this.#timesTaken.get(wanted) ?? 0) + 1;
      this.#timesTaken.set(wanted, times);
      return times === 1 ? wanted : `${wanted}-${times}`;
    });
  }

  /** The attributes by which the filters know an item. */
  filterable(tool: string | undefined, fields: (string | undefined)[]): Part {
    const keys = unique(fields).map((field) => this.keyOf(field));
    return markup`data-tool="${tool !== undefined && this.keyOf(tool)}" data-fields="${keys.join(" ")}"`;
  }

  /** A link that narrows the list of samples to those of the row or finding `id`. */
  linkToSamples(id: string, label: string, samples: string[]): Part {
    if (samples.length === 0) return undefined;
    this.selections[id] = { label, samples };
    return markup`<a class="scripted" href="#samples-of=${id}">${this.words.tally.samples(samples.length)}</a>`;
  }

  toolMode(tool: string): Mode | "skipped" | undefined {
    return this.#modes.get(tool);
  }

  /** A Replay line never has `--live`, so one for a real call says what to add. */
  liveNote({ tool, mode, origin }: Trace): string | undefined {
    if ((mode ?? this.toolMode(tool)) !== "live") return undefined;
    return this.words.page.needsLive(
      shellLine([origin === "generated" ? "--live-generated" : "--live", tool]),
    );
  }

  /** A handler that refuses a call was entered, so its trace says "handled". No reader would. */
  asShown(trace: Trace): Trace {
    return trace.origin === "case" && isRefusal(this.run, trace) ? { ...trace, outcome: "refused" } : trace;
  }
}
