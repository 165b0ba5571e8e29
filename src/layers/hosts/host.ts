import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../files/cleanup.js";
import { shippedFile } from "../../files/shipped.js";
import { stringifyExact } from "../../json/text.js";
import { type Json, type JsonObject, setOwn } from "../../json/value.js";
import { lineSplitter } from "../../mcp/lines.js";
import { Program } from "../../mcp/process.js";
import { InputError } from "../../run/errors.js";
import type { Layer } from "../../run/types.js";
import { versionsOf } from "../packages.js";
import type { Batch, LayerResult, Passage, ReadyLayer } from "../passage.js";
import { hostEnvironment } from "./environment.js";
import { JOB_FILE, type Job, REPORT_MARK, type Report } from "./job.js";

export interface HostSetup extends Omit<Job, "batches"> {
  id: string;
  options: JsonObject;
  /** The packages whose versions to record, where the adapter doesn't name them. */
  packages: string[];
}

/** Loading a host takes far longer than one call. */
const START_TIMEOUTS = 6;
/** After this many crashes or hangs in a row, each further tool gets one try. */
const MAX_FAILURES = 3;

const NO_ARGUMENTS: Passage = { outcome: "skipped", detail: "A model's tool call always has arguments." };

export function hostLayer(setup: HostSetup): ReadyLayer {
  return {
    pass: (batches, timeoutMs, signal) => new HostRun(setup, batches, timeoutMs, signal).run(),
    causeOf: ({ kind }) => (kind === "rounded" ? "JSON.parse" : undefined),
  };
}

/** One tool's distinct texts. Each is answered once, in order. */
interface Work {
  tool: string;
  listing: string;
  texts: string[];
  passages: Passage[];
}

/** Takes batches through one host, in one process unless a sample ends or hangs it. */
class HostRun {
  readonly #layer: Layer & { shownSchemas: Record<string, Json> };
  readonly #work: Work[];
  #position = 0;
  #failures = 0;

  constructor(
    readonly setup: HostSetup,
    readonly batches: Batch[],
    readonly timeoutMs: number,
    readonly signal: AbortSignal,
  ) {
    const { id, options } = setup;
    this.#layer = { id, kind: "host", versions: {}, protocol: "unknown", options, shownSchemas: {} };
    this.#work = batches.map(({ tool: { name, description, inputSchema }, texts }) => ({
      tool: name,
      listing: stringifyExact({ name, ...(description === undefined ? {} : { description }), inputSchema }),
      texts: [...new Set(texts)].filter((text) => text !== undefined),
      passages: [],
    }));
  }

  async run(): Promise<LayerResult> {
    do await this.#start();
    while (this.#current() !== undefined);
    const passages = this.#work.map(({ texts, passages }, batch) => {
      const byText = new Map<string | undefined, Passage | undefined>(
        texts.map((text, i) => [text, passages[i]]),
      );
      return (this.batches[batch] as Batch).texts.map((text) => byText.get(text) ?? NO_ARGUMENTS);
    });
    return { layer: this.#layer, passages };
  }

  /** The first tool with a text that has no answer yet. */
  #current(): Work | undefined {
    for (; this.#position < this.#work.length; this.#position++) {
      const work = this.#work[this.#position] as Work;
      if (work.passages.length < work.texts.length) return work;
    }
    return undefined;
  }

  async #start(): Promise<void> {
    this.signal.throwIfAborted();
    const scratch = scratchFolder();
    const batches = this.#work
      .map(({ tool, listing, texts, passages }) => ({ tool, listing, texts: texts.slice(passages.length) }))
      .filter(({ texts }) => texts.length > 0);
    writeFileSync(join(scratch.path, JOB_FILE), JSON.stringify({ ...this.setup, batches } satisfies Job));
    const program = new Program({
      // The flag lets `import.meta.resolve` start from the folder that holds the host.
      command: [process.execPath, "--experimental-import-meta-resolve", shippedFile("host.js")],
      cwd: scratch.path,
      env: hostEnvironment(scratch.path),
    });
    const stop = () => program.stop();
    this.signal.addEventListener("abort", stop);
    try {
      const { failure, hasOpened } = await this.#follow(program);
      if (failure) this.#fail(failure, hasOpened);
    } finally {
      this.signal.removeEventListener("abort", stop);
      await stop();
      scratch.remove();
    }
  }

  /** Takes the process's reports until it finishes, ends or falls silent. */
  #follow(program: Program): Promise<{ failure?: Passage; hasOpened: boolean }> {
    return new Promise((resolve, reject) => {
      let hasOpened = false;
      let timer: NodeJS.Timeout | undefined;
      const end = (failure?: Passage) => {
        clearTimeout(timer);
        program.stdout.removeAllListeners("data");
        resolve({ failure, hasOpened });
      };
      const wait = () => {
        const limit = this.timeoutMs * (hasOpened ? 1 : START_TIMEOUTS);
        const detail = `The host did not ${hasOpened ? "answer" : "start"} within ${limit / 1000} s.`;
        clearTimeout(timer);
        // If it was argproof that was held up, an answer is waiting in the pipe.
        const endIfSilent = () => timer === own && end({ outcome: "timeout", detail });
        const own = setTimeout(setImmediate, limit, endIfSilent);
        timer = own;
      };
      const onLine = (line: string) => {
        if (!line.startsWith(REPORT_MARK)) return;
        const report: Report = JSON.parse(line.slice(REPORT_MARK.length));
        if (report.type === "unusable") {
          reject(new InputError(`Can't use the adapter ${this.setup.id}: ${report.detail}.`));
        }
        hasOpened ||= report.type === "opened";
        this.#take(report);
        if (report.type === "finished") end();
        else wait();
      };
      wait();
      program.stdout.on("data", lineSplitter(onLine));
      void program.ended.then((how) =>
        end({ outcome: "crashed", detail: `The host ${how}.\n${program.stderrTail()}`.trim() }),
      );
    });
  }

  #take(report: Report): void {
    const layer = this.#layer;
    if (report.type === "loaded") {
      layer.versions = versionsOf([...this.setup.packages, ...report.packages], this.setup.folder);
      layer.options = { ...(report.options as JsonObject), ...this.setup.options };
    } else if (report.type === "shown") {
      setOwn(layer.shownSchemas, report.tool, JSON.parse(report.schema));
    } else if (report.type === "passage") {
      this.#current()?.passages.push(report.passage);
      layer.protocol = report.protocol ?? layer.protocol;
      this.#failures = 0;
    }
  }

  /** The sample under way takes the blame. A host that never started would not start next time either. */
  #fail(failure: Passage, hasOpened: boolean): void {
    const fill = ({ texts, passages }: Work, passage: Passage) => {
      while (passages.length < texts.length) passages.push(passage);
    };
    if (!hasOpened) for (const work of this.#work) fill(work, failure);
    const work = this.#current();
    work?.passages.push(failure);
    if (work === undefined || ++this.#failures < MAX_FAILURES) return;
    fill(work, { outcome: "skipped", detail: `The host had failed ${this.#failures} times in a row.` });
  }
}
