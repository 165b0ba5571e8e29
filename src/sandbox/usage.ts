// Measures a running sandbox. Its processes and files come and go meanwhile, so what is gone counts as nothing.
import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../common/attempt.js";
import type { Usage } from "./limits.js";

const NOTHING: Usage = { memory: 0, files: 0, processes: 0 };
/** Even an empty file takes a block, or as much of the kernel's memory. */
const LEAST_FILE_BYTES = 1024;

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

/** `writable` are the sandbox's folders that take writes, each into a file system in memory. */
export function bubblewrapMeter(pid: number, writable: string[]): () => Usage {
  let command: string | undefined;
  return () => {
    command ??= commandInside(pid);
    if (command === undefined) return NOTHING;
    const root = `/proc/${command}/root`;
    const processes = statusesIn(`${root}/proc`).filter((status) => !/^State:\s+Z/m.test(status));
    // Overlays share one file system, so a sum would count its files several times.
    const files = Math.max(...writable.map((folder) => usedBytesOf(root + folder)));
    return { memory: sum(processes.map(ownMemoryOf)), files, processes: processes.length };
  };
}

/** Under Node's permission model there is one process, and it writes only to `folder`. */
export function processMeter(pid: number, folder: string): () => Usage {
  const sizeOf = (name: string) =>
    Math.max(LEAST_FILE_BYTES, attempt(() => lstatSync(join(folder, name)).size) ?? 0);
  return () => {
    const names = attempt(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
    return { memory: attempt(() => memoryOf(pid)) ?? 0, files: sum(names.map(sizeOf)), processes: 1 };
  };
}

function memoryOf(pid: number): number {
  if (process.platform === "linux") return ownMemoryOf(readFileSync(`/proc/${pid}/status`, "latin1"));
  return 1024 * Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" }));
}

/** Bubblewrap's own process is the first of the new namespace, and starts the second once the mounts are made. */
function commandInside(ancestor: number): string | undefined {
  const statuses = new Map(statusesIn("/proc").map((status) => [numberIn(status, "Pid"), status]));
  const descends = (status: string | undefined): boolean =>
    status !== undefined &&
    (numberIn(status, "Pid") === ancestor || descends(statuses.get(numberIn(status, "PPid"))));
  const found = [...statuses].find(([, status]) => /^NSpid:\s+\d.*\t2$/m.test(status) && descends(status));
  return found?.[0].toString();
}

function statusesIn(proc: string): string[] {
  const pids = (attempt(() => readdirSync(proc)) ?? []).filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => attempt(() => readFileSync(`${proc}/${pid}/status`, "latin1")) ?? []);
}

const numberIn = (status: string, name: string) =>
  Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(status)?.[1] ?? 0);

/** Mapped files are left out: the kernel can drop them at any time. */
const ownMemoryOf = (status: string) =>
  1024 * sum(["RssAnon", "RssShmem", "VmSwap"].map((name) => numberIn(status, name)));

function usedBytesOf(folder: string): number {
  const stats = attempt(() => statfsSync(folder));
  if (stats === undefined) return 0;
  return (stats.blocks - stats.bfree) * stats.bsize + (stats.files - stats.ffree) * LEAST_FILE_BYTES;
}
