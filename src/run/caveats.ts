import type { Notice, Tool } from "./types.js";

/** A notice on its way to a tool, or without `tool` to the run. */
export interface Caveat {
  tool?: string;
  notice: Notice;
  /** It leaves the tool with too little evidence to pass. */
  inconclusive?: boolean;
}

/** Each notice once. */
export function noticesOf(caveats: Caveat[] = []): Pick<Tool, "notices" | "inconclusive"> {
  const distinct = new Map(caveats.map(({ notice }) => [JSON.stringify(notice), notice]));
  return {
    inconclusive: caveats.some(({ inconclusive }) => inconclusive) || undefined,
    notices: distinct.size > 0 ? [...distinct.values()] : undefined,
  };
}
