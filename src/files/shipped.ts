import { fileURLToPath } from "node:url";

/** The path of a file that the build puts in dist/, beside every bundle. */
export function shippedFile(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
