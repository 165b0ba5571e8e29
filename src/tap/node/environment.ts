import { attempt } from "../../common/attempt.js";
import { TAP_ENVIRONMENT } from "../events.js";
import { channel, isDryRun } from "./channel.js";

const isWanted = process.env[TAP_ENVIRONMENT] !== undefined;
let reported = "";

/** Taken before the server's own code can change it. */
export const start = isDryRun
  ? attempt(() => ({
      command: [process.execPath, ...process.execArgv, ...process.argv.slice(1)],
      cwd: process.cwd(),
      env: { ...process.env } as Record<string, string>,
    }))
  : undefined;

/** Tells argproof what the environment contains by now, `.env` included, so that it can mask the secrets in it. */
export function reportEnvironment(): void {
  const text = isWanted ? JSON.stringify(process.env) : "";
  if (text === reported) return;
  reported = text;
  channel.emit({ type: "environment", variables: JSON.parse(text) });
}

/** A server that dies may have printed a secret, and answers no listing after that. */
export function reportEnvironmentAtExit(): void {
  if (isWanted) process.on("exit", reportEnvironment);
}
