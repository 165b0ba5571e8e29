import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, existsSync, openSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { shippedFile } from "../files/shipped.js";
import type { Launch } from "../mcp/types.js";
import { type Escape, type Targets, WRITING_ESCAPES } from "./escapes.js";

const PROBE_TIMEOUT_MS = 30_000;
const IS_WINDOWS = process.platform === "win32";

let testCount = 0;

/** The pipe that the self-test tries to write to. A sandbox that masks pipes must find it there. */
export function testPipeIn(folder: string): string {
  const pipe = join(folder, "p");
  if (!existsSync(pipe)) execFileSync("mkfifo", [pipe]);
  return pipe;
}

/**
 * Sets up listeners, files and a process of argproof's own, and has a probe try to reach them from inside.
 * Gives the escapes that worked, and throws the sandbox's error if the probe did not run.
 * The sandbox must show `folder` as it shows a project.
 */
export async function selfTest(folder: string, confine: (launch: Launch) => Launch): Promise<Escape[]> {
  // Two tests may run side by side.
  const socket = join(IS_WINDOWS ? "\\\\?\\pipe" : "", folder, `s${testCount++}`);
  const pipe = IS_WINDOWS ? undefined : testPipeIn(folder);
  // Without a reader, opening the pipe would fail even with no sandbox.
  const reader = pipe && openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  const tcp = createServer((peer) => peer.destroy()).listen(0, "127.0.0.1");
  const unix = createServer((peer) => peer.destroy()).listen(socket);
  // It exits when its stdin closes, so it can't outlive argproof.
  const signalTarget = spawn(IS_WINDOWS ? "sort" : "cat", { stdio: ["pipe", "ignore", "ignore"] });
  try {
    await Promise.all([once(tcp, "listening"), once(unix, "listening"), once(signalTarget, "spawn")]);
    const { port } = tcp.address() as AddressInfo;
    return await probe({ port, socket, pipe, folder, pid: signalTarget.pid as number }, confine);
  } finally {
    if (reader) closeSync(reader);
    tcp.close();
    unix.close();
    signalTarget.kill();
  }
}

async function probe(targets: Targets, confine: (launch: Launch) => Launch): Promise<Escape[]> {
  const command = [process.execPath, shippedFile("probe.js"), JSON.stringify(targets)];
  const report = await outputOf(
    confine({ command, cwd: "/", env: { ...process.env, NODE_OPTIONS: undefined } }),
  );
  const wroteInside = (name: Escape) =>
    WRITING_ESCAPES.some((each) => each === name) && !existsSync(join(targets.folder, name));
  return (JSON.parse(report) as Escape[]).filter((name) => !wroteInside(name));
}

/** Runs a confined program to its end. Throws the sandbox's error if it fails. */
export async function outputOf({ command, env, descriptors = [], onSpawn }: Launch): Promise<string> {
  const child = spawn(command[0] as string, command.slice(1), {
    env,
    stdio: ["ignore", "pipe", "pipe", ...descriptors],
    timeout: PROBE_TIMEOUT_MS,
  });
  onSpawn?.(child);
  const [output, stderr, [code]] = await Promise.all([
    text(child.stdout as Readable),
    text(child.stderr as Readable),
    once(child, "close"),
  ]);
  if (code !== 0) throw new Error(stderr.trim() || `exit code ${code}`);
  return output;
}
