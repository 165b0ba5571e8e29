// Opens the best sandbox that this system and this server allow.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../common/attempt.js";
import { InputError } from "../common/errors.js";
import { scratchFolder } from "../files/cleanup.js";
import { shippedFile } from "../files/shipped.js";
import type { Launch } from "../mcp/types.js";
import type { Notice } from "../run/types.js";
import { notice } from "../wording/notice.js";
import { openBubblewrap } from "./bubblewrap.js";
import { failureFrom } from "./failure.js";
import { FileView } from "./file-view.js";
import { limitsFrom } from "./limits.js";
import { openNodePermissions } from "./node-permissions.js";
import { type NodeProcess, nodeProcessOf } from "./node-process.js";
import { findProgram, realPathOf } from "./paths.js";
import { RequiredPaths } from "./required-paths.js";
import { seccompFilter } from "./seccomp.js";
import type { Sandbox, SandboxOptions, Setting } from "./types.js";

/** Before it, Node's permission model leaves the network open. */
const LEAST_NODE = 26;
const UBUNTU_RESTRICTION = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

/** A sandbox, or why there is none. Wait for its `pendingTest` before any call. */
export async function openSandbox(launch: Launch, options: SandboxOptions): Promise<Sandbox | Notice> {
  const limits = limitsFrom(process.env);
  const readable = options.readable.map((path) => resolve(path));
  const absent = readable.find((path) => realPathOf(path) === undefined);
  if (absent) throw new InputError(`--sandbox-read: ${absent} does not exist.`);

  /** Shows what these launches need, and removes its folder with the sandbox. */
  async function openFor(launches: Launch[], open: (setting: Setting) => Promise<Sandbox | Notice>) {
    const folder = scratchFolder();
    let opened: Sandbox | Notice;
    try {
      const required = new RequiredPaths(launch);
      const view = new FileView(required);
      const own = [shippedFile("."), shippedFile("../package.json"), ...required.ofCode(process.execPath)];
      const needed = launches.flatMap((each) => new RequiredPaths(each).ofLaunch());
      view.show([...needed, ...readable, ...own, folder.path]);
      opened = await open({ ...options, readable, folder: folder.path, view, limits });
    } catch (error) {
      opened = failureFrom(error);
    }
    if ("code" in opened) {
      folder.remove();
      return opened;
    }
    const { close } = opened;
    return {
      ...opened,
      close() {
        close();
        folder.remove();
      },
    };
  }

  const filter = process.platform === "linux" ? seccompFilter() : undefined;
  const bubblewrap = findProgram("bwrap", process.env.PATH, process.cwd());
  const first = !filter
    ? notice("sandbox-unsupported", { system: `${process.platform} ${process.arch}` })
    : bubblewrap
      ? await openFor([launch], (setting) => openBubblewrap(bubblewrap, filter, setting))
      : notice("sandbox-absent");
  if (!("code" in first)) return first;

  const node = nodeProcessOf(launch, options.proof);
  if (node === undefined || Number.parseInt(node.version, 10) < LEAST_NODE) return withNextStep(first, node);
  const direct = { ...node, env: { ...launch.env, ...node.env } };
  return openFor([launch, direct], (setting) => openNodePermissions(node, setting));
}

/** The notice that names the one step to a sandbox on this system. */
function withNextStep(failure: Notice, node: NodeProcess | undefined): Notice {
  const isBroken = failure.code === "sandbox-broken";
  if (isBroken && attempt(() => readFileSync(UBUNTU_RESTRICTION, "utf8")) === "1\n")
    return notice("sandbox-restricted");
  if (node === undefined || !(isBroken || failure.code === "sandbox-unsupported")) return failure;
  const detail = String(failure.facts?.detail ?? failure.facts?.system);
  return notice("sandbox-needs-node", { version: node.version, detail });
}
