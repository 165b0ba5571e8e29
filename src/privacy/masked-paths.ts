// A stored run has masks in place of some values. `Trace.masked` says where, for code that judges it again.
import { replaceNodes } from "../json/text.js";
import type { Run, Trace } from "../run/types.js";
import { MASK } from "./secrets.js";

/** Pass only text that masking changed: a sample may contain "***" of its own. */
export function maskedPaths(texts: (string | undefined)[]): string[] | undefined {
  const paths = new Set<string>();
  for (const text of new Set(texts)) {
    if (!text?.includes(MASK)) continue;
    const isJson = replaceNodes(text, (node, path) => {
      if (node.type === "string" && node.value.includes(MASK)) paths.add(path);
      return undefined;
    });
    if (!isJson) paths.add("");
  }
  return paths.size > 0 ? [...paths] : undefined;
}

/** argproof 0.1 did not record where it masked, so in its runs every "***" counts as a mask. */
export function withMaskedPaths(run: Run): Run {
  if (!run.argproof.startsWith("0.1.")) return run;
  const marked = (trace: Trace) => ({ masked: maskedPaths([trace.made, trace.received]), ...trace });
  return { ...run, traces: run.traces.map(marked) };
}
