// Ends a confined server that takes too much of the machine. Kernel limits would fail an allocation instead,
// which the server could report as an ordinary error.
import { InputError } from "../common/errors.js";
import type { Launch } from "../mcp/types.js";

const SIZE_VARIABLE = "ARGPROOF_SANDBOX_MB";
const DEFAULT_MEGABYTES = 2048;
const MAX_PROCESSES = 512;
const INTERVAL_MS = 100;

/** Bytes, and a count. */
export interface Usage {
  memory: number;
  files: number;
  processes: number;
}

export function limitsFrom(env: NodeJS.ProcessEnv): Usage {
  const given = env[SIZE_VARIABLE] || String(DEFAULT_MEGABYTES);
  if (!/^[1-9]\d*$/.test(given))
    throw new InputError(`${SIZE_VARIABLE} must be a whole number of megabytes, not "${given}".`);
  const bytes = Number(given) * 2 ** 20;
  return { memory: bytes, files: bytes, processes: MAX_PROCESSES };
}

/** `meterFor` gets the id of the started process, and gives a function that measures its sandbox. */
export function withLimits(launch: Launch, limits: Usage, meterFor: (pid: number) => () => Usage): Launch {
  let exceeded: keyof Usage | undefined;
  return {
    ...launch,
    exceededLimit: () => exceeded,
    onSpawn(child) {
      launch.onSpawn?.(child);
      if (child.pid === undefined) return;
      const measure = meterFor(child.pid);
      const timer = setInterval(() => {
        const usage = measure();
        exceeded ??= (Object.keys(limits) as (keyof Usage)[]).find((kind) => usage[kind] > limits[kind]);
        if (exceeded) child.kill("SIGKILL");
      }, INTERVAL_MS).unref();
      child.on("exit", () => clearInterval(timer));
    },
  };
}
