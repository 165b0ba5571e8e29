// From a file that ran to the files that its author wrote.

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { attempt } from "../common/attempt.js";
import { getOrCompute } from "../common/once.js";
import { isFile } from "../files/read.js";
import type { Position } from "../tap/events.js";

const LARGEST_FILE = 64 * 1024 * 1024;
const MAP_COMMENT = /^\/\/# sourceMappingURL=(\S+)\s*$/;
/** esbuild and Rolldown name each module above its code. */
const MODULE_COMMENT = /^\/\/(?: |#region )(\S+\.[cm]?[jt]sx?)\r?$/gm;
const PROGRAM_FILE = /\.([cm]?[jt]sx?|py)$/;
const OUTPUT_FOLDER = /^(dist|build|out)[\\/]/;

export const isUsersOwn = (file: string) => !/[\\/](node_modules|site-packages)[\\/]/.test(file);

/** A server names its own files, from inside the sandbox too. It must not get a line of any other into a report. */
export function programLines(file: string): string[] | undefined {
  const text = sourceText(file);
  const isProgram = text !== undefined && (PROGRAM_FILE.test(realpathSync(file)) || text.startsWith("#!"));
  return isProgram ? text.split(/\r\n?|\n/) : undefined;
}

/** Undefined where it can't be read: a location is never worth an error. */
export function sourceText(file: string): string | undefined {
  const isReadable = isFile(file) && statSync(file).size <= LARGEST_FILE;
  return isReadable ? attempt(() => readFileSync(file, "utf8").replace(/^\uFEFF/, "")) : undefined;
}

interface LoadedMap {
  map: SourceMap;
  /** Undefined for a source that is not a file here. */
  fileOf(source: string): string | undefined;
}

export class Originals {
  readonly #maps = new Map<string, LoadedMap | undefined>();

  /** The sources that a built file came from, or else the file itself. */
  filesOf(file: string): string[] {
    const loaded = this.#mapOf(file);
    const sources = loaded?.map.payload.sources.flatMap((source) => loaded.fileOf(source) ?? []) ?? [];
    return sources.length > 0 ? sources.filter(isUsersOwn) : (unmappedSources(file) ?? [file]);
  }

  /** Undefined in a package, and in compiled code that has no source map. */
  positionOf(position: Position): Position | undefined {
    const loaded = this.#mapOf(position.file);
    if (!loaded) return unmappedSources(position.file) ? undefined : position;
    const entry = loaded.map.findEntry(position.line - 1, position.column - 1);
    const file = "originalSource" in entry ? loaded.fileOf(entry.originalSource) : undefined;
    if (!file || !isUsersOwn(file) || !("originalLine" in entry)) return undefined;
    return { file, line: entry.originalLine + 1, column: entry.originalColumn + 1 };
  }

  #mapOf(file: string): LoadedMap | undefined {
    return getOrCompute(this.#maps, file, () => attempt(() => loadMap(file)));
  }
}

function loadMap(file: string): LoadedMap | undefined {
  const text = sourceText(file) ?? "";
  const address = MAP_COMMENT.exec(text.slice(text.lastIndexOf("//# sourceMappingURL=")))?.[1];
  if (!address) return undefined;
  const inline = /^data:[^,]*;base64,/.exec(address)?.[0];
  const home = inline ? file : fileURLToPath(new URL(address, pathToFileURL(file)));
  const payload = JSON.parse(
    inline ? Buffer.from(address.slice(inline.length), "base64").toString() : (sourceText(home) ?? ""),
  );
  const fileOf = (source: string) => {
    const path = source.startsWith("file:")
      ? fileURLToPath(source)
      : resolve(dirname(home), payload.sourceRoot ?? "", source);
    return isFile(path) ? path : undefined;
  };
  return { map: new SourceMap(payload), fileOf };
}

function folderWith(name: string, file: string): string | undefined {
  const folder = dirname(file);
  if (folder === file) return undefined;
  return existsSync(join(folder, name)) ? folder : folderWith(name, folder);
}

/** The sources of a built file that has no source map. */
function unmappedSources(file: string): string[] | undefined {
  const sources = [bundledFrom(file), compiledFrom(file) ?? []].flat();
  return sources.length > 0 ? sources : undefined;
}

function bundledFrom(file: string): string[] {
  const folder = folderWith("package.json", file);
  if (!folder || !OUTPUT_FOLDER.test(relative(folder, file))) return [];
  const named = [...(sourceText(file) ?? "").matchAll(MODULE_COMMENT)].map(([, name = ""]) =>
    resolve(folder, name),
  );
  return [...new Set(named)].filter((each) => each !== file && isUsersOwn(each) && isFile(each));
}

/** The TypeScript file that the nearest tsconfig.json compiles to `file`. */
function compiledFrom(file: string): string | undefined {
  const folder = folderWith("tsconfig.json", file);
  if (!folder) return undefined;
  const { outDir, rootDir } = parse(sourceText(join(folder, "tsconfig.json")) ?? "")?.compilerOptions ?? {};
  if (typeof outDir !== "string" || !/\.[cm]?js$/.test(file)) return undefined;
  const name = relative(resolve(folder, outDir), file).replace(/js$/, "ts");
  const roots = typeof rootDir === "string" ? [rootDir] : ["src", "."];
  return name.startsWith("..") ? undefined : roots.map((root) => resolve(folder, root, name)).find(isFile);
}
