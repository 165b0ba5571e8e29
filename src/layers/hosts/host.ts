import { InputError } from "../../common/errors.js";
import { stringifyExact } from "../../json/text.js";
import { type Json, type JsonObject, setOwn } from "../../json/value.js";
import { lineSplitter } from "../../mcp/lines.js";
import type { Program } from "../../mcp/process.js";
import type { Change, Layer } from "../../run/types.js";
import { versionsOf } from "../packages.js";
import type { Batch, LayerResult, Passage, ReadyLayer } from "../passage.js";
import { type HostProcess, startHost } from "./host-process.js";
import { type Job, type JobBatch, REPORT_MARK, type Report } from "./job.js";

export interface HostSetup extends Job {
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

/** One tool's distinct texts. Each is answered once, in order. */
interface Work extends JobBatch {
  passages: Passage[];
}

/** Takes batches through one host, in one process unless a sample ends or hangs it. */
export class HostLayer implements ReadyLayer {
  readonly #layer: Layer & { shownSchemas: Record<string, Json> };
  #process: HostProcess | undefined;
  #isClosed = false;
  #work: Work[] = [];
  #position = 0;
  #failures = 0;

  constructor(readonly setup: HostSetup) {
    const { id, options } = setup;
    this.#layer = { id, kind: "host", versions: {}, protocol: "unknown", options, shownSchemas: {} };
  }

  causeOf({ kind }: Change): string | undefined {
    return kind === "rounded" ? "JSON.parse" : undefined;
  }

  warmUp(): HostProcess {
    this.#process ??= startHost(this.setup);
    return this.#process;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#process?.stop();
  }

  async pass(batches: Batch[], timeoutMs: number): Promise<LayerResult> {
    this.#work = batches.map(({ tool: { name, description, inputSchema }, texts }) => ({
      tool: name,
      listing: stringifyExact({ name, ...(description === undefined ? {} : { description }), inputSchema }),
      texts: [...new Set(texts)].filter((text) => text !== undefined),
      passages: [],
    }));
    while (!this.#isClosed) {
      const { program, stop } = this.warmUp();
      program.stdin.write(`${JSON.stringify(this.#unanswered())}\n`);
      const { failure, hasOpened } = await this.#follow(program, timeoutMs);
      if (failure) this.#fail(failure, hasOpened);
      // It ends while the rest of the run goes on; `close` waits for it.
      const stopping = stop();
      if (this.#current() === undefined) break;
      await stopping;
      this.#process = undefined;
    }
    const passages = this.#work.map(({ texts, passages }, batch) => {
      const byText = new Map<string | undefined, Passage | undefined>(
        texts.map((text, i) => [text, passages[i]]),
      );
      return (batches[batch] as Batch).texts.map((text) => byText.get(text) ?? NO_ARGUMENTS);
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

  #unanswered(): JobBatch[] {
    return this.#work
      .map(({ tool, listing, texts, passages }) => ({ tool, listing, texts: texts.slice(passages.length) }))
      .filter(({ texts }) => texts.length > 0);
  }

  /** Takes the process's reports until it finishes, ends or falls silent. */
  #follow(program: Program, timeoutMs: number): Promise<{ failure?: Passage; hasOpened: boolean }> {
    return new Promise((resolve, reject) => {
      let hasOpened = false;
      let timer: NodeJS.Timeout | undefined;
      const end = (failure?: Passage) => {
        clearTimeout(timer);
        program.stdout.removeAllListeners("data");
        resolve({ failure, hasOpened });
      };
      const wait = () => {
        const limit = timeoutMs * (hasOpened ? 1 : START_TIMEOUTS);
        const detail = `The host did not ${hasOpened ? "answer" : "start"} within ${limit / 1000} s.`;
        clearTimeout(timer);
        // Read the pipe once more first: argproof itself may have been too busy to see the answer.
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

  /** Blames the current sample. If the host never started, all fail, since a restart would not help. */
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
