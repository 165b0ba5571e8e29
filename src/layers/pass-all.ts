import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import type { Batch, LayerResult, ReadyLayer } from "./passage.js";

/** Passes the batches through each layer, no more at once than there are cores, so that none times out for want of one. */
export async function passAll(
  layers: ReadyLayer[],
  batches: Batch[],
  timeoutMs: number,
): Promise<LayerResult[]> {
  const results: LayerResult[] = [];
  const waiting = layers.entries();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  async function work(): Promise<void> {
    try {
      for (const [index, layer] of waiting)
        results[index] = await layer.pass(batches, timeoutMs, stopping.signal);
    } catch (error) {
      stopping.abort(error);
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  stopping.signal.throwIfAborted();
  return results;
}
