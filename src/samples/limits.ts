/** The longest string and array that are made. A bound past these is not tried. */
export const MAX_LENGTH = 100_000;
export const MAX_ITEMS = 1_000;

/** The parts that one value, and all of one tool's values, may be made of. */
export const MAX_PARTS_OF_VALUE = 100_000;
export const MAX_PARTS = 1_000_000;

/** How many fields of one tool are varied, and how far down. */
export const MAX_FIELDS = 10_000;
export const MAX_LEVELS = 32;

/** One tool's samples, and their text in all. */
export const MAX_SAMPLES = 50_000;
export const MAX_CHARACTERS = 8_000_000;

/** A pattern that takes longer than this over one string is taken to backtrack without end. */
export const PATTERN_MILLISECONDS = 250;
/** After this many such strings, it is tried on short ones only. */
export const MAX_SLOW_STRINGS = 30;
