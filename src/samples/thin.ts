import { MAX_CHARACTERS, MAX_SAMPLES } from "./limits.js";
import type { Sample } from "./types.js";

/** Picking by its multiples spreads evenly. Picking every nth sample could hit one scenario in every field. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

const size = (sample: Sample) => sample.text?.length ?? 0;

/** About as many samples as one tool may have: the first of each scenario, and an even spread of the rest. */
export function thin(samples: Sample[]): Sample[] {
  const characters = samples.reduce((sum, sample) => sum + size(sample), 0);
  const share = Math.min(MAX_SAMPLES / samples.length, MAX_CHARACTERS / characters);
  if (share >= 1) return samples;
  const scenarios = new Set<string | undefined>();
  return samples.filter(
    ({ scenario }, index) =>
      scenarios.size < scenarios.add(scenario).size || (index * GOLDEN_RATIO) % 1 < share,
  );
}
