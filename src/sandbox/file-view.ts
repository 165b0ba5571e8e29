// The file system as a confined server sees it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { linksAndPipesIn } from "./links-and-pipes.js";
import { ancestorsOf, foldersIn, linksOnTheWay, realPathOf, statOf } from "./paths.js";
import { type RequiredPaths, SYSTEM } from "./required-paths.js";

type Kind = "system" | "folder" | "file" | "empty";

export class FileView {
  readonly #mounts = new Map<string, Kind>();
  readonly #links = new Map<string, string>();
  readonly #searched = new Set<string>();
  readonly #pipes = new Set<string>();

  constructor(readonly required: RequiredPaths) {
    for (const path of SYSTEM) this.#mount(path, "system");
    for (const path of required.emptied) this.#mounts.set(path, "empty");
  }

  /** Shows these paths, and the packages that they link to. */
  show(paths: string[]): void {
    const found = paths
      .toSorted((a, b) => a.length - b.length)
      .flatMap((path) => this.#mount(path, statOf(path)?.isDirectory() ? "folder" : "file") ?? [])
      .flatMap((real) => (this.#mountKindAt(real) === "folder" ? linksAndPipesIn(real, this.#searched) : []));
    const leadingOut: string[] = [];
    for (const { path, kind } of found) {
      if (kind === "pipe") this.#pipes.add(path);
      else if (!this.#isShown(realPathOf(path) ?? path)) leadingOut.push(path);
    }
    if (leadingOut.length > 0) this.show(leadingOut.flatMap((link) => this.required.ofCode(link)));
  }

  /**
   * A read-only mount still lets a write through a named pipe, so there every pipe must be found. In an overlay
   * a pipe leads nowhere, and those that `show` met are masked only so that opening one doesn't wait forever.
   */
  async maskPipes(overlay: boolean): Promise<void> {
    const mountsOf = (wanted: Kind) =>
      [...this.#mounts].flatMap(([path, kind]) => (kind === wanted ? path : []));
    const named = mountsOf("file").filter((path) => statOf(path)?.isFIFO());
    const inFolders = overlay ? [] : await pipesIn(mountsOf("folder"));
    for (const pipe of [...named, ...inFolders]) this.#pipes.add(pipe);
  }

  /** Bubblewrap's options. With `overlay`, folders take writes, which go to memory and are lost. */
  options(overlay: boolean): string[] {
    const mount = ([path, kind]: [string, Kind]) => {
      if (kind === "empty") return ["--tmpfs", path];
      if (kind === "folder" && overlay) return ["--overlay-src", path, "--tmp-overlay", path];
      return ["--ro-bind", path, path];
    };
    return [
      ...[...this.#mountsWith(overlay)].sort(([a], [b]) => a.length - b.length).flatMap(mount),
      ...[...this.#links].flatMap(([link, target]) =>
        this.#isShown(link) ? [] : ["--symlink", target, link],
      ),
      ...[...this.#pipes].flatMap((pipe) => (this.#isShown(pipe) ? ["--ro-bind", "/dev/null", pipe] : [])),
    ];
  }

  /** The folders that take writes. */
  writable(overlay: boolean): string[] {
    const mounts = [...this.#mountsWith(overlay)];
    return mounts.flatMap(([path, kind]) => (kind === "empty" || (kind === "folder" && overlay) ? path : []));
  }

  /** All that is shown. */
  paths(): string[] {
    const mounted = [...this.#mounts].flatMap(([path, kind]) => (kind === "empty" ? [] : path));
    return [...mounted, ...this.#links.keys()];
  }

  /** With no overlay, a folder that must take new files starts empty, but for the folders in it. */
  #mountsWith(overlay: boolean): Map<string, Kind> {
    const mounts = new Map(this.#mounts);
    for (const folder of overlay ? [] : this.required.writtenByUv().filter((path) => this.#isShown(path))) {
      mounts.set(folder, "empty");
      for (const inner of foldersIn(folder)) mounts.set(inner, "folder");
    }
    return mounts;
  }

  /** Gives the real path, if there is one. */
  #mount(path: string, kind: Kind): string | undefined {
    const real = realPathOf(path);
    if (real === undefined) return undefined;
    for (const [link, target] of linksOnTheWay(path)) this.#links.set(link, target);
    const outerKind = this.#mountKindAt(real);
    const isProjectInSystem = outerKind === "system" && real === realPathOf(this.required.launch.cwd);
    if (!this.#isShown(real) || (isProjectInSystem && !this.#mounts.has(real))) this.#mounts.set(real, kind);
    return real;
  }

  #mountKindAt(path: string): Kind | undefined {
    return [path, ...ancestorsOf(path)].map((each) => this.#mounts.get(each)).find(Boolean);
  }

  #isShown(path: string): boolean {
    return (this.#mountKindAt(path) ?? "empty") !== "empty";
  }
}

/** `find` reports a folder that it may not read and goes on, so its exit code is ignored. */
async function pipesIn(folders: string[]): Promise<string[]> {
  const find = spawn("find", [...folders, "-type", "p", "-print0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [found] = await Promise.all([text(find.stdout), once(find, "close")]);
  return found.split("\0").slice(0, -1);
}
