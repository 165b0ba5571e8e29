// The user's own files, and where in them an action comes from.
import { findSourceMap } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt } from "../../common/attempt.js";
import type { RequestId } from "../../mcp/types.js";
import type { Position } from "../events.js";
import { wrap } from "../observer/wrap.js";
import { callSites } from "./inspector.js";

export const pathOf = (file: string) => (file.startsWith("file:") ? fileURLToPath(file) : file);

const isOwn = (file: string) => !/^node:|[\\/]node_modules[\\/]/.test(file) && dirname(file) !== __dirname;

/** The program's entry and those of `files` that are the user's own. */
export function ownFiles(files: string[]): string[] {
  const entry = attempt(() => require.resolve(process.argv[1] as string)) ?? [];
  return [...new Set([entry, files.map(pathOf)].flat())].filter(isOwn);
}

/** A request is reported once it is on the wire, when its caller has long left the stack. */
export const framesOfLastRequest = new Map<RequestId, Position[]>();

export function watchRequestFrames(currentId: () => RequestId | undefined): void {
  const starters: [object, string][] = [
    [globalThis, "fetch"],
    [require("node:http").ClientRequest.prototype, "end"],
  ];
  for (const [owner, name] of starters) {
    wrap(owner, name, (original, self, args) => {
      const id = currentId();
      const frames = id === undefined ? undefined : attempt(ownFrames);
      if (id !== undefined && frames?.length) framesOfLastRequest.set(id, frames);
      return Reflect.apply(original, self, args);
    });
  }
}

export function framesOfAction(id: RequestId, isRequest: boolean): Position[] | undefined {
  return isRequest ? framesOfLastRequest.get(id) : attempt(ownFrames);
}

function ownFrames(): Position[] {
  return callSites().flatMap((site) => {
    const name = site.getFileName();
    if (!name || !isOwn(name)) return [];
    const [line, column] = [site.getLineNumber() ?? 1, site.getColumnNumber() ?? 1];
    // A loader such as tsx keeps its source maps in this process alone.
    const entry = findSourceMap(name)?.findEntry(line - 1, column - 1);
    if (!entry || !("originalSource" in entry)) return { file: pathOf(name), line, column };
    return {
      file: pathOf(entry.originalSource),
      line: entry.originalLine + 1,
      column: entry.originalColumn + 1,
    };
  });
}
