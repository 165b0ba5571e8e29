// Finds the links that a package manager has made. Any other link may lead to a user's own files, and is left dangling.
import { basename } from "node:path";
import { entriesIn } from "./paths.js";

const PACKAGE_LINK = /\/node_modules(\/(@[^/]+\/)?[^/.][^/]*)?$|\/bin\/python[\d.]*$/;
const INSTALLED_PACKAGE = /\/node_modules\/(@[^/]+\/)?[^/@][^/]*$/;
const PYTHON_LIBRARY = /^(python[\d.]+t?|site-packages)$/;

/** `searched` gains each folder that is read, and none is read twice. */
export function packageLinksIn(folder: string, searched: Set<string>, only?: string): string[] {
  if (searched.has(folder)) return [];
  if (only === undefined) searched.add(folder);
  return entriesIn(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isSymbolicLink()) return PACKAGE_LINK.test(path) ? [path] : [];
    const isWanted = entry.isDirectory() && (only ?? entry.name) === entry.name;
    return isWanted && !PYTHON_LIBRARY.test(entry.name)
      ? packageLinksIn(path, searched, onlyPartOf(path))
      : [];
  });
}

/** Most of a project's files are in its packages and caches, where links can be in one place only. */
function onlyPartOf(folder: string): string | undefined {
  if (basename(folder).startsWith(".")) return "bin";
  return INSTALLED_PACKAGE.test(folder) ? "node_modules" : undefined;
}
