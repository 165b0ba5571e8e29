// Loaded into the audited process through NODE_OPTIONS, before any of its own code.
import { isMainThread } from "node:worker_threads";
import { attempt } from "../../common/attempt.js";
import { HOOK_KEY } from "../../tool/audit-hook.js";
import { TAP_FILE } from "../events.js";
import { hideWatchingPrototypes } from "../reads/accessors.js";
import { channel, mode } from "./channel.js";
import { applyEnvFileOptions } from "./env-file.js";
import { reportEnvironmentAtExit } from "./environment.js";
import { installGate } from "./gate.js";
import { libraryHook } from "./library.js";
import { watchRequestFrames } from "./own-frames.js";
import { watchAjv } from "./versions.js";

// Deno and Bun honour NODE_OPTIONS in part, but lack what the tap relies on. They are seen from the network.
const isNode = !("Deno" in globalThis || "Bun" in globalThis);

if (isNode && process.env[TAP_FILE] && isMainThread && !(HOOK_KEY in globalThis)) {
  attempt(applyEnvFileOptions);
  Object.defineProperty(globalThis, HOOK_KEY, { value: { ...channel, ...libraryHook } });
  attempt(watchAjv);
  attempt(installGate);
  attempt(reportEnvironmentAtExit);
  if (mode === "sandbox") {
    hideWatchingPrototypes();
    watchRequestFrames(channel.currentId);
    require(`${__dirname}/observer.cjs`);
  }
}
