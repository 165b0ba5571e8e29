// Finds the links that a package manager has made. Any other link may lead to a user's own files, and is left dangling.
import { entriesIn } from "./paths.js";

const PACKAGE_LINK = /\/node_modules(\/(@[^/]+\/)?[^/.][^/]*)?$|\/bin\/python[\d.]*$/;
/** Most of a project's files are in installed packages, which link to nothing outside. */
const INSTALLED = /\/(node_modules\/(@[^/]+\/)?[^/@][^/]*|lib\/python[\d.]+t?)$/;

/** `searched` gains each folder that is read, and none is read twice. */
export function packageLinksIn(folder: string, searched: Set<string>): string[] {
  if (searched.has(folder)) return [];
  searched.add(folder);
  return entriesIn(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isSymbolicLink()) return PACKAGE_LINK.test(path) ? [path] : [];
    if (!entry.isDirectory() || INSTALLED.test(path)) return [];
    // A hidden folder is a cache or the like, unless it is a virtual environment.
    return packageLinksIn(entry.name.startsWith(".") ? `${path}/bin` : path, searched);
  });
}
