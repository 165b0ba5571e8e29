// The sandbox for where bubblewrap can't run: Node's permission model, which refuses the network since Node 26.
import { mkdirSync, mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { shippedFile } from "../files/shipped.js";
import type { Launch } from "../mcp/types.js";
import type { Notice } from "../run/types.js";
import { notice } from "../wording/notice.js";
import { OWN_OPTION_COUNT } from "./escapes.js";
import { withLimits } from "./limits.js";
import type { NodeProcess } from "./node-process.js";
import { isInside, realPathOf } from "./paths.js";
import { selfTest } from "./self-test.js";
import type { Sandbox, Setting } from "./types.js";
import { processMeter } from "./usage.js";

const OPTIONS = [
  "--permission",
  // The tap reads stack frames through an inspector in its own process. permissions.preload.ts keeps it from listening.
  "--allow-inspector",
  "--disable-warning=SecurityWarning",
  "--disable-sigusr1",
  // It writes files without asking the permission model.
  "--no-experimental-sqlite",
];

/** Variables that make Node itself write files. */
const NO_OUTPUT_FILES = {
  NODE_V8_COVERAGE: "",
  NODE_REDIRECT_WARNINGS: undefined,
  NODE_COMPILE_CACHE: undefined,
};

export async function openNodePermissions(node: NodeProcess, setting: Setting): Promise<Sandbox | Notice> {
  const [program = ""] = node.command;
  const escapes = await selfTest(setting.folder, (probe) =>
    confine({ ...probe, command: [program, ...probe.command.slice(1)] }, setting),
  );
  if (escapes.length > 0) return notice("sandbox-leaks", { doors: escapes.join(", ") });
  return {
    confine: ({ env }) =>
      confine({ command: node.command, cwd: node.cwd, env: { ...env, ...node.env } }, setting),
    withNetwork: async () => undefined,
    close() {},
  };
}

/** The process may write to the tap's file, and to a new folder that contains its home and temporary folders. */
function confine({ command: [program = "", ...args], cwd, env }: Launch, setting: Setting): Launch {
  const { folder, view, limits, readable, tapFile, standInFolder } = setting;
  const writable = mkdtempSync(join(realPathOf(folder) as string, "start-"));
  const [home, temporary] = [join(writable, "home"), join(writable, "tmp")];
  for (const each of [home, temporary]) mkdirSync(each);
  // A path is checked both as it is written and with its links followed. On macOS the temporary folder has one.
  const own = [tapFile, standInFolder].flatMap((path) => [path, realPathOf(path) ?? path]);
  const options = [
    ...OPTIONS,
    ...[...view.paths(), ...own].map((path) => `--allow-fs-read=${path}`),
    ...[tapFile, writable].map((path) => `--allow-fs-write=${path}`),
  ];
  // A server that was given a path in the real home folder must be able to find it.
  const keepsHome = readable.some((path) => isInside(path, env.HOME || homedir()));
  const ownEnv = {
    ...NO_OUTPUT_FILES,
    ...(!keepsHome && { HOME: home, USERPROFILE: home }),
    TMPDIR: temporary,
    TEMP: temporary,
    NODE_OPTIONS: `--require ${JSON.stringify(shippedFile("permissions.cjs"))} ${env.NODE_OPTIONS ?? ""}`,
    [OWN_OPTION_COUNT]: String(options.length),
  };
  const launch = { command: [program, ...options, ...args], cwd, env: { ...env, ...ownEnv } };
  return withLimits(launch, limits, (pid) => processMeter(pid, writable));
}
