import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "../files/read.js";

export interface Package {
  folder: string;
  version: string;
  /** The packages that it asks for, in any way. */
  needs: string[];
  /** Its first command, relative to its folder. */
  program?: string;
}

/** Libraries that decide what a host does with arguments, though the project may not name them. */
const UNDERLYING = ["@modelcontextprotocol/sdk", "@modelcontextprotocol/client", "zod"];

/** The package that an `import` from `folder` would load. */
export function findPackage(name: string, folder: string): Package | undefined {
  const manifest = join(folder, "node_modules", name, "package.json");
  if (!existsSync(manifest))
    return dirname(folder) === folder ? undefined : findPackage(name, dirname(folder));
  const { version, bin, ...lists } = JSON.parse(readText(manifest));
  const needs = Object.keys({
    ...lists.dependencies,
    ...lists.peerDependencies,
    ...lists.optionalDependencies,
  });
  const [program] = typeof bin === "string" ? [bin] : Object.values<string>(bin ?? {});
  return { folder: realpathSync(dirname(manifest)), version, needs, program };
}

/** The versions of these packages, and of the MCP SDK and zod that they or their sister packages load. */
export function versionsOf(names: string[], folder: string): Record<string, string> {
  const versions: Record<string, string> = {};
  const toRead = new Map(names.map((name) => [name, findPackage(name, folder)]));
  for (const [name, found] of toRead) {
    if (names.includes(name)) versions[name] = found?.version ?? "unknown";
    else if (found && UNDERLYING.includes(name)) versions[name] = found.version;
    if (found === undefined || (UNDERLYING.includes(name) && !names.includes(name))) continue;
    for (const need of found.needs) {
      const isSister = need.startsWith(`${name.split("/")[0]}/`);
      if (!toRead.has(need) && (isSister || UNDERLYING.includes(need))) {
        toRead.set(need, findPackage(need, found.folder));
      }
    }
  }
  return versions;
}
