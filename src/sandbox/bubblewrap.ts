// The sandbox for any language, on Linux.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Launch } from "../mcp/types.js";
import type { Notice } from "../run/types.js";
import type { Network } from "../stand-in/loopback.js";
import { notice } from "../wording/notice.js";
import { failureFrom } from "./failure.js";
import { withLimits } from "./limits.js";
import { nameLookupOptions } from "./name-lookup.js";
import { inOwnNetwork, nestedOptions } from "./network.js";
import { realPathOf } from "./paths.js";
import { OFFLINE } from "./required-paths.js";
import { outputOf, selfTest, testPipeIn } from "./self-test.js";
import type { ConfineWithNetwork, Sandbox, Setting } from "./types.js";
import { bubblewrapMeter } from "./usage.js";

const ISOLATION = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];

export async function openBubblewrap(
  bubblewrap: string,
  filter: Buffer,
  setting: Setting,
): Promise<Sandbox | Notice> {
  const { folder, view, limits, tapFile, standInFolder } = setting;
  const filterFile = join(folder, "filter");
  writeFileSync(filterFile, filter);
  const opened: number[] = [];
  const close = () => {
    for (const descriptor of opened.splice(0)) closeSync(descriptor);
  };

  const confineWith = (setUp: string[]) => (inner: Launch) => {
    // Bubblewrap reads the filter to its end, so each start needs a descriptor of its own.
    const descriptors = [...(inner.descriptors ?? []), openSync(filterFile, "r")];
    opened.push(descriptors.at(-1) as number);
    const cwd = realPathOf(inner.cwd) ?? inner.cwd;
    const command = [
      [bubblewrap, ...ISOLATION, "--seccomp", String(2 + descriptors.length)],
      [...setUp, "--dev", "/dev", "--proc", "/proc"],
      ["--bind", tapFile, tapFile],
      ["--ro-bind", standInFolder, standInFolder],
      ["--dir", cwd, "--chdir", cwd, "--", ...inner.command],
    ].flat();
    return { command, cwd, env: { ...inner.env, ...OFFLINE }, descriptors };
  };

  const limited = (launch: Launch, overlay: boolean) =>
    withLimits(launch, limits, (pid) => bubblewrapMeter(pid, ["/", "/dev", ...view.writable(overlay)]));

  const withNetwork = async (overlay: boolean): Promise<ConfineWithNetwork | undefined> => {
    const nested = confineWith([...nestedOptions(), ...view.options(overlay), ...nameLookupOptions(folder)]);
    const confine: ConfineWithNetwork = (inner, prepare) =>
      limited(inOwnNetwork(bubblewrap, nested(inner), prepare), overlay);
    const bindLowPort = async (network: Network) => void (await network.listen("127.0.0.1", 80)).close();
    const escapes = await selfTest(folder, (probe) => confine(probe, bindLowPort)).catch(() => undefined);
    return escapes?.length === 0 ? confine : undefined;
  };

  const open = async (overlay: boolean): Promise<Sandbox> => {
    if (!overlay) testPipeIn(folder);
    await view.maskPipes(overlay);
    const confine = confineWith(view.options(overlay));
    await outputOf(confine({ command: ["/bin/sh", "-c", ":"], cwd: "/", env: process.env }));
    // The server is started first, since it takes longer.
    const pendingTest = setImmediate()
      .then(() => selfTest(folder, confine))
      .then(
        (escapes) =>
          escapes.length > 0 ? notice("sandbox-leaks", { doors: escapes.join(", ") }) : undefined,
        failureFrom,
      );
    return {
      pendingTest,
      confine: (inner) => limited(confine(inner), overlay),
      async withNetwork() {
        const [failure, confineWithNetwork] = await Promise.all([pendingTest, withNetwork(overlay)]);
        return failure ? undefined : confineWithNetwork;
      },
      close,
    };
  };

  // An overlay needs bubblewrap 0.11, and a folder with no mount inside it.
  const sandbox = await open(true)
    .catch(() => open(false))
    .catch(failureFrom);
  if ("code" in sandbox) close();
  return sandbox;
}
