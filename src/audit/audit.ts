import { InputError } from "../run/errors.js";
import type { Run } from "../run/types.js";
import type { AuditOptions } from "./options.js";
import { Server } from "./server.js";
import { resolveSource } from "./source.js";

export type RunKind = "audit" | "lint" | "compare";

/** This file loads little: the server is started first, and the rest is loaded while it boots. */
export async function runAudit(kind: RunKind, options: AuditOptions): Promise<Run> {
  const resolved = await resolveSource(kind, options);
  const { spec, contract, secrets, disclosures } = resolved;
  const masker = async () => new (await import("../run/mask.js")).Masker(secrets);
  for (const line of disclosures ?? []) options.onMessage?.((await masker()).text(line));

  const starting = spec && Server.start(spec, contract?.principals ?? {}, options);
  // A failure to start is met below, after the user's own files have had their say.
  starting?.catch(() => {});
  try {
    const { examine } = await import("./examine.js");
    return await examine(kind, resolved, starting, options);
  } catch (error) {
    if (error instanceof InputError) error.message = (await masker()).text(error.message);
    throw error;
  } finally {
    await starting?.then(
      (server) => server.close(),
      () => {},
    );
  }
}
