export const BASELINE_FILE = "argproof.baseline.json";
export const SUPPRESSIONS_FILE = "argproof.suppressions.json";

/** argproof finds these by their names, so no report may take one. */
export const RESERVED_NAMES = [BASELINE_FILE, SUPPRESSIONS_FILE];
