// tsc declares every file that the entry points load. The package needs only those that their types mention.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, sep } from "node:path";

const FOLDER = "dist/types";

const needed = new Set([join(FOLDER, "index.d.ts"), join(FOLDER, "api.d.ts")]);
for (const file of needed) {
  for (const [, path] of readFileSync(file, "utf8").matchAll(/(?:from |import\(?\s*)"(\.[^"]+)\.js"/g))
    needed.add(join(dirname(file), `${path}.d.ts`));
}

const entries = readdirSync(FOLDER, { recursive: true }).map((name) => join(FOLDER, name));
const isNeeded = (path) => [...needed].some((file) => file === path || file.startsWith(path + sep));
for (const path of entries) if (!isNeeded(path)) rmSync(path, { recursive: true, force: true });
