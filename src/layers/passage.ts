import type { ListedTool } from "../mcp/server-spec.js";
import type { Change, Layer, Outcome } from "../run/types.js";

/** One tool, with the arguments to pass through a layer: each as exact text, or absent. */
export interface Batch {
  tool: ListedTool;
  texts: (string | undefined)[];
}

/** What one layer did with one set of arguments. */
export interface Passage {
  outcome: Outcome;
  /** What the layer passed on. Absent too where it passed on a call with no arguments. */
  output?: string;
  /** What a validator had made of the value by the time it rejected it. */
  corrected?: string;
  detail?: string;
}

export interface LayerResult {
  layer: Layer;
  /** For each batch, for each text. */
  passages: Passage[][];
}

/** A layer whose packages have been found. */
export interface ReadyLayer {
  /** Starts the slow set-up while the samples are still being generated. */
  warmUp?(): void;
  pass(batches: Batch[], timeoutMs: number): Promise<LayerResult>;
  /** Ends its process, even in the middle of `pass`. */
  close?(): Promise<void>;
  /** The option that made a change, where it can be known. */
  causeOf?(change: Change): string | undefined;
}
