// The command that shows a sample or a finding again. The page's script uses it too, so no Node here.
import { shellLine } from "../common/shell.js";

const MASKED = /(?:([A-Za-z][\w-]*)[:=] ?)?\*\*\*/g;

/** The end of every replay line of a run: the arguments that name its source. */
export interface ReplaySource {
  text: string;
  /** The variables that stand in `text` for masked secrets. */
  variables: string[];
}

/** A mask would be sent as it is, so each becomes a variable that the shell stops at if it is unset. */
export function replaySource(args: string[]): ReplaySource {
  const variables: string[] = [];
  const variableFor = (label = "secret") => {
    const stem = `ARGPROOF_${label.toUpperCase().replaceAll("-", "_")}`;
    variables.push(variables.includes(stem) ? `${stem}_${variables.length + 1}` : stem);
    return `"\${${variables.at(-1)}:?}"`;
  };
  const words = args.map((word, index) => {
    const flag = /^--?([A-Za-z][\w-]*)$/.exec(args[index - 1] ?? "")?.[1];
    const masks = [...word.matchAll(MASKED)].map(([, key]) => variableFor(key ?? flag));
    if (masks.length === 0) return shellLine([word]);
    return word
      .split("***")
      .map((text, at) => (text && shellLine([text])) + (masks[at] ?? ""))
      .join("");
  });
  return { text: words.join(" "), variables };
}

export function commandLine(words: string[], source: ReplaySource): string {
  return `${shellLine(["argproof", ...words])} ${source.text}`.trimEnd();
}

/** `--live` is never among them: a pasted line must not run a handler for real. */
export function replayFlags(toolMode: string | undefined, layers: string[]): string[] {
  return [
    ...(toolMode === "dry-run" ? ["--dry-run"] : []),
    ...(layers.length > 0 ? ["--through", layers.join()] : []),
  ];
}

export function sampleReplay(sample: string, flags: string[], source: ReplaySource): string {
  // A tool's name comes from the server, and must not be taken for a flag. `replay` drops the space.
  return commandLine(["replay", sample.startsWith("-") ? ` ${sample}` : sample, ...flags], source);
}
