import { TAP_ENVIRONMENT } from "../events.js";
import { channel } from "./channel.js";

const isWanted = process.env[TAP_ENVIRONMENT] !== undefined;
let reported = "";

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
