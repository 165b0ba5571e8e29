import { closeSync, openSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../common/errors.js";
import { scratchFolder } from "../files/cleanup.js";
import { shippedFile } from "../files/shipped.js";
import type { Launch } from "../mcp/types.js";
import type { Notice } from "../run/types.js";
import { notice } from "../wording/wording.js";
import { Needs, OFFLINE } from "./needs.js";
import { findProgram, realPathOf } from "./paths.js";
import { seccompFilter } from "./seccomp.js";
import { prepareSelfTest, type SelfTest } from "./self-test.js";
import { View } from "./view.js";

export interface Sandbox {
  /** The same launch, inside. Each result is good for one start, with files as fresh as the first. */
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
    const needs = new Needs(launch);
    const view = new View(needs);
    const own = [shippedFile("."), shippedFile("../package.json"), ...needs.ofCode(process.execPath)];
    await view.show([...needs.ofLaunch(), ...readable, ...own, folder.path]);
    const tested = async (test: SelfTest, overlay: boolean) => {
      const confine = confineTo(view.options(overlay));
      return { confine, open: await test.run(confine) };
    };
    // An overlay needs bubblewrap 0.11, and a folder with no mount inside it.
    const test = selfTest;
    const { confine, open } = await tested(test, true).catch(() => tested(test, false));
    if (open.length === 0) return { confine, close };
    close();
    return notice("sandbox-leaks", { doors: open.join(", ") });
  } catch (error) {
    close();
    return notice("sandbox-broken", { detail: messageOf(error) });
  } finally {
    selfTest?.close();
  }
}
