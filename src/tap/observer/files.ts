import fs from "node:fs";
import { shellLine } from "../../common/shell.js";
import type { Effect } from "../../run/types.js";
import { actionsOf, reportWrites, textOf } from "./actions.js";
import { channel } from "./channel.js";
import { keepOriginal, readOriginals } from "./original-files.js";
import { wrap } from "./wrap.js";

/** Each function that changes files, with how many of its first arguments are paths. */
const PATH_COUNTS = {
  writeFile: 1,
  appendFile: 1,
  truncate: 1,
  mkdir: 1,
  rm: 1,
  rmdir: 1,
  unlink: 1,
  rename: 2,
  copyFile: 2,
  cp: 2,
  symlink: 2,
};

/** `appendFile` calls `writeFile`, and the tap itself writes. Only the outermost call is the server's. */
let isNested = false;

/** Writes are reported and then carried out, since the sandbox discards them. */
export function watchFiles(): void {
  for (const [name, pathCount] of Object.entries(PATH_COUNTS)) {
    watch(fs, name, name, pathCount);
    watch(fs, `${name}Sync`, name, pathCount);
    watch(fs.promises, name, name, pathCount);
  }
  watchOpenFiles();
  readOriginals();
}

/** A file that is opened first is reported as it is written to. */
function watchOpenFiles(): void {
  const writeTo = (path: unknown, flags: unknown): Effect => ({
    kind: "file",
    target: shellLine([String(flags).startsWith("a") ? "append" : "write", String(path)]),
  });
  wrap(fs, "createWriteStream", (original, self, args) => {
    const stream = original.apply(self, args) as fs.WriteStream;
    const action = writeTo(args[0], (args[1] as { flags?: string } | undefined)?.flags);
    if (channel.currentId() !== undefined) reportWrites(stream, ["write", "end"], action);
    return stream;
  });
  wrap(fs.promises, "open", (original, self, args) => {
    const opening = original.apply(self, args) as Promise<object>;
    if (channel.currentId() === undefined) return opening;
    return opening.then((handle) => {
      reportWrites(handle, ["write", "writeFile", "appendFile"], writeTo(args[0], args[1]));
      return handle;
    });
  });
}

function watch(owner: object, method: string, name: string, pathCount: number): void {
  const verb = name.replace(/File$/, "");
  const hasData = name === "writeFile" || name === "appendFile";
  wrap(owner, method, (original, self, args) => {
    const id = channel.currentId();
    const isPath = typeof args[0] === "string" || args[0] instanceof URL || Buffer.isBuffer(args[0]);
    if (isNested || id === undefined || !isPath) return original.apply(self, args);
    isNested = true;
    try {
      const target = shellLine([verb, ...args.slice(0, pathCount).map(String)]);
      actionsOf(id).add({ kind: "file", target, body: hasData ? textOf(args[1]) : undefined });
      if (name === "writeFile" || name === "rename") keepOriginal(String(args[pathCount - 1]), id);
      return original.apply(self, args);
    } finally {
      isNested = false;
    }
  });
}
