import { closeSync, openSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../common/errors.js";
import { scratchFolder } from "../files/cleanup.js";
import { shippedFile } from "../files/shipped.js";
import type { Launch } from "../mcp/types.js";
import type { Notice } from "../run/types.js";
import { notice } from "../wording/wording.js";
import { FileView } from "./file-view.js";
import { findProgram, realPathOf } from "./paths.js";
import { OFFLINE, RequiredPaths } from "./required-paths.js";
import { seccompFilter } from "./seccomp.js";
import { prepareSelfTest, type SelfTest } from "./self-test.js";

export interface Sandbox {
  /** The same launch, inside the sandbox. Use each result once; every start gets fresh files. */
  confine(launch: Launch): Launch;
  close(): void;
}

export interface SandboxOptions {
  /** Paths to show besides those that the launch is found to need. */
  readable: string[];
  /** The one file outside that can be written. It must exist. */
  tapFile: string;
}

const ISOLATION = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];

/** A sandbox that has just passed its self-test, or why there is none. */
export async function openSandbox(launch: Launch, options: SandboxOptions): Promise<Sandbox | Notice> {
  const filter = process.platform === "linux" ? seccompFilter() : undefined;
  if (!filter) return notice("sandbox-unsupported", { system: `${process.platform} ${process.arch}` });
  const bubblewrap = findProgram("bwrap", process.env.PATH, process.cwd());
  if (!bubblewrap) return notice("sandbox-absent");
  const readable = options.readable.map((path) => resolve(path));
  const absent = readable.find((path) => realPathOf(path) === undefined);
  if (absent) throw new InputError(`--sandbox-read: ${absent} does not exist.`);

  const folder = scratchFolder();
  const filterFile = join(folder.path, "filter");
  writeFileSync(filterFile, filter);
  const opened: number[] = [];
  const close = () => {
    for (const descriptor of opened.splice(0)) closeSync(descriptor);
    folder.remove();
  };

  const confineTo = (mounts: string[]) => (inner: Launch) => {
    // Bubblewrap reads the filter to its end, so each start needs a descriptor of its own.
    const descriptors = [...(inner.descriptors ?? []), openSync(filterFile, "r")];
    opened.push(descriptors.at(-1) as number);
    const cwd = realPathOf(inner.cwd) ?? inner.cwd;
    const command = [
      [bubblewrap, ...ISOLATION, "--seccomp", String(2 + descriptors.length)],
      [...mounts, "--dev", "/dev", "--proc", "/proc", "--bind", options.tapFile, options.tapFile],
      ["--dir", cwd, "--chdir", cwd, "--", ...inner.command],
    ].flat();
    return { command, cwd, env: { ...inner.env, ...OFFLINE }, descriptors };
  };

  let selfTest: SelfTest | undefined;
  try {
    selfTest = await prepareSelfTest(folder.path);
    const required = new RequiredPaths(launch);
    const view = new FileView(required);
    const own = [shippedFile("."), shippedFile("../package.json"), ...required.ofCode(process.execPath)];
    await view.show([...required.ofLaunch(), ...readable, ...own, folder.path]);
    const tested = async (test: SelfTest, overlay: boolean) => {
      const confine = confineTo(view.options(overlay));
      return { confine, escapes: await test.run(confine) };
    };
    // An overlay needs bubblewrap 0.11, and a folder with no mount inside it.
    const test = selfTest;
    const { confine, escapes } = await tested(test, true).catch(() => tested(test, false));
    if (escapes.length === 0) return { confine, close };
    close();
    return notice("sandbox-leaks", { doors: escapes.join(", ") });
  } catch (error) {
    close();
    return notice("sandbox-broken", { detail: messageOf(error) });
  } finally {
    selfTest?.close();
  }
}
