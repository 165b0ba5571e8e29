import { InputError } from "../common/errors.js";
import type { AuditOptions, RunKind } from "../inputs/options.js";
import { type Resolved, resolveSource } from "../inputs/source.js";
import type { Layers } from "../layers/layers.js";
import { maskMessage } from "../privacy/masker.js";
import { secretsOf } from "../privacy/secrets.js";
import type { Run } from "../run/types.js";
import { DEFAULT_TIMEOUT_SECONDS, Server } from "../server/server.js";

/** This file loads little: the server and hosts are started first, and the rest is loaded while they boot. */
export async function runAudit(
  kind: RunKind,
  given: AuditOptions,
  onUnmasked?: (run: Run) => void,
): Promise<Run> {
  if (given.dryRun && (given.live?.length || given.liveGenerated?.length))
    throw new InputError("--dry-run runs no handler, and --live runs real ones. Give one of the two.");
  const resolved = await resolveSource(kind, given);
  const { spec, contract, secrets, disclosures } = resolved;
  const masked = (text: string) => maskMessage(text, secrets);
  const options = {
    ...given,
    onMessage: (line: string) => given.onMessage?.(masked(line)),
    backend: contract?.backend,
    onEnvironment: (env: Record<string, string>) => secrets.push(...secretsOf({ env })),
  };
  for (const line of disclosures ?? []) options.onMessage(line);

  let onSpawn = () => {};
  const spawned = new Promise<void>((resolve) => {
    onSpawn = resolve;
  });
  const starting =
    spec && Server.start(spec, contract?.principals ?? {}, { ...options, onSpawn }, kind !== "lint");
  // A failure to start is reported later, so that a fault in the user's own files comes first.
  starting?.catch(() => {});
  let layers: Layers | undefined;
  try {
    // Loading the rest would keep this thread from starting the server.
    if (starting) await Promise.race([spawned, starting.catch(() => {})]);
    const { prepareSuppressions } = await import("../suppressions/set-aside.js");
    const setAside = prepareSuppressions(options, resolved.configEntry);
    if (kind !== "lint") layers = await layersToSwap(kind, resolved, options);
    const { examine } = await import("./examine.js");
    return setAside(await examine({ kind, resolved, starting, through: layers, options, onUnmasked }));
  } catch (error) {
    if (error instanceof Error)
      Object.assign(error, { stack: masked(error.stack ?? ""), message: masked(error.message) });
    throw error;
  } finally {
    await layers?.close();
    await starting?.then(
      (server) => server.close(),
      () => {},
    );
  }
}

/** The layers to swap, found or installed before any call is sent. */
async function layersToSwap(
  kind: RunKind,
  { contract }: Resolved,
  options: AuditOptions,
): Promise<Layers | undefined> {
  const { cwd = process.cwd(), install = false, timeout = DEFAULT_TIMEOUT_SECONDS, onMessage } = options;
  const names =
    options.through ?? (options.sample === undefined ? contract?.summary.through : undefined) ?? [];
  if (names.length === 0) {
    if (kind === "compare")
      throw new InputError("Name the layers to compare, as in: --through ajv,ajv:defaults");
    return undefined;
  }
  const isContracts = names.every((name) => contract?.summary.through.includes(name));
  const { Layers } = await import("../layers/layers.js");
  return Layers.open(names, {
    cwd: (isContracts && contract?.folder) || cwd,
    install,
    timeoutMs: timeout * 1000,
    onMessage,
  });
}
