// A quick search of a project for the two things that a mount gets wrong: links that lead out of it, and named pipes.
import { existsSync } from "node:fs";
import { entriesIn } from "./paths.js";

/** Links that a package manager makes. Any other may lead to a user's own files, and is left dangling. */
const PACKAGE_LINK = /\/node_modules(\/(@[^/]+\/)?[^/.][^/]*)?$|\/bin\/python[\d.]*$/;
/** Most of a project's files are in these. One has links only if it has a `node_modules` of its own. */
const INSTALLED_PACKAGE = /\/node_modules\/(@[^/]+\/)?[^/@.][^/]*$/;
const NOT_SEARCHED = /\/(\.git|\.\w*cache|lib\/python[\d.]+t?)$/;

export interface Found {
  path: string;
  kind: "link" | "pipe";
}

/** `searched` gains each folder that is read, and none is read twice. */
export function linksAndPipesIn(folder: string, searched: Set<string>): Found[] {
  if (searched.has(folder)) return [];
  searched.add(folder);
  return entriesIn(folder).flatMap((entry): Found[] => {
    const path = `${folder}/${entry.name}`;
    if (entry.isFIFO()) return [{ path, kind: "pipe" }];
    if (entry.isSymbolicLink()) return PACKAGE_LINK.test(path) ? [{ path, kind: "link" }] : [];
    if (!entry.isDirectory() || NOT_SEARCHED.test(path)) return [];
    const isLeaf = INSTALLED_PACKAGE.test(path) && !existsSync(`${path}/node_modules`);
    return isLeaf ? [] : linksAndPipesIn(path, searched);
  });
}
