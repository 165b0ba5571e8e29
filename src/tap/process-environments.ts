import { readdirSync, readFileSync } from "node:fs";

/**
 * The environment that each of our descendants started with, which only Linux lets us read. It shows
 * what a launcher or a script gave a server that has no tap.
 */
export function environmentsBelow(pid = String(process.pid)): Record<string, string>[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "latin1").match(/\d+/g) ?? [],
    );
    return children.flatMap((child) => [...environmentOf(child), ...environmentsBelow(child)]);
  } catch {
    // The process has ended, or this is not Linux.
    return [];
  }
}

function environmentOf(pid: string): Record<string, string>[] {
  try {
    const entries = readFileSync(`/proc/${pid}/environ`, "utf8").matchAll(/([^=\0]+)=([^\0]*)/g);
    return [Object.fromEntries([...entries].map(([, name, value]) => [name, value]))];
  } catch {
    return [];
  }
}
