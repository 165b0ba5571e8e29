/** The longest string and array that are made. A bound past these is not tried. */
export const MAX_LENGTH = 100_000;
export const MAX_ITEMS = 1_000;

/** For one tool: the fields that are varied, the values that are made, and the samples' count and text. */
export const MAX_FIELDS = 10_000;
export const MAX_VALUES = 500_000;
export const MAX_SAMPLES = 50_000;
export const MAX_CHARACTERS = 4_000_000;
