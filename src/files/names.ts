export const BASELINE_FILE = "argproof.baseline.json";

/** argproof finds these by their names, so no report may take one. */
export const RESERVED_NAMES = [BASELINE_FILE, "argproof.suppressions.json"];
