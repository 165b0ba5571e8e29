import { closeSync, openSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../common/errors.js";
import { scratchFolder } from "../files/cleanup.js";
import { shippedFile } from "../files/shipped.js";
import type { Launch } from "../mcp/types.js";
import type { Notice } from "../run/types.js";
import type { Network } from "../stand-in/loopback.js";
import { notice } from "../wording/wording.js";
import { FileView } from "./file-view.js";
import { nameLookupOptions } from "./name-lookup.js";
import { inOwnNetwork, nestedOptions } from "./network.js";
import { findProgram, realPathOf } from "./paths.js";
import { OFFLINE, RequiredPaths } from "./required-paths.js";
import { seccompFilter } from "./seccomp.js";
import { makeTestPipe, selfTest } from "./self-test.js";

export interface Sandbox {
  /** The same launch, inside the sandbox. Use each result once; every start gets fresh files. */
  confine(launch: Launch): Launch;
  /** The same, with a network that the stand-in can listen on. Undefined where this sandbox or system has none. */
  withNetwork(): Promise<ConfineWithNetwork | undefined>;
  close(): void;
}

/** The program starts once `prepare` has resolved. */
export type ConfineWithNetwork = (launch: Launch, prepare: (network: Network) => Promise<void>) => Launch;

export interface SandboxOptions {
  /** Paths to show besides those that the launch is found to need. */
  readable: string[];
  /** The one file outside that can be written. It must exist. */
  tapFile: string;
  /** Shown read-only, with the changes that argproof makes to it. */
  standInFolder: string;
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

  const confineWith = (setUp: string[]) => (inner: Launch) => {
    // Bubblewrap reads the filter to its end, so each start needs a descriptor of its own.
    const descriptors = [...(inner.descriptors ?? []), openSync(filterFile, "r")];
    opened.push(descriptors.at(-1) as number);
    const cwd = realPathOf(inner.cwd) ?? inner.cwd;
    const { tapFile, standInFolder } = options;
    const command = [
      [bubblewrap, ...ISOLATION, "--seccomp", String(2 + descriptors.length)],
      [...setUp, "--dev", "/dev", "--proc", "/proc"],
      ["--bind", tapFile, tapFile],
      ["--ro-bind", standInFolder, standInFolder],
      ["--dir", cwd, "--chdir", cwd, "--", ...inner.command],
    ].flat();
    return { command, cwd, env: { ...inner.env, ...OFFLINE }, descriptors };
  };

  const withNetwork = async (mounts: string[]): Promise<ConfineWithNetwork | undefined> => {
    const nested = confineWith([...nestedOptions(), ...mounts, ...nameLookupOptions(folder.path)]);
    const confine: ConfineWithNetwork = (inner, prepare) => inOwnNetwork(bubblewrap, nested(inner), prepare);
    const bindLowPort = async (network: Network) => void (await network.listen("127.0.0.1", 80)).close();
    const escapes = await selfTest(folder.path, (probe) => confine(probe, bindLowPort)).catch(
      () => undefined,
    );
    return escapes?.length === 0 ? confine : undefined;
  };

  try {
    makeTestPipe(folder.path);
    const required = new RequiredPaths(launch);
    const view = new FileView(required);
    const own = [shippedFile("."), shippedFile("../package.json"), ...required.ofCode(process.execPath)];
    await view.show([...required.ofLaunch(), ...readable, ...own, folder.path]);
    const tested = async (overlay: boolean) => {
      const mounts = view.options(overlay);
      return { mounts, escapes: await selfTest(folder.path, confineWith(mounts)) };
    };
    // An overlay needs bubblewrap 0.11, and a folder with no mount inside it.
    const { mounts, escapes } = await tested(true).catch(() => tested(false));
    if (escapes.length === 0)
      return { confine: confineWith(mounts), withNetwork: () => withNetwork(mounts), close };
    close();
    return notice("sandbox-leaks", { doors: escapes.join(", ") });
  } catch (error) {
    close();
    return notice("sandbox-broken", { detail: messageOf(error) });
  }
}
