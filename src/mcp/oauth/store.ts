// Logins on disk: one file for each server, which only its owner can read.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { InputError } from "../../common/errors.js";
import { readText } from "../../files/read.js";
import { writeWhole } from "../../files/write.js";
import { tryParse } from "../../json/text.js";
import { shownUrl } from "../http-url.js";

/** What is needed to ask the authorization server for tokens. */
export interface Grant {
  /** Absent for client credentials, which need no browser. */
  redirectUrl?: string;
  scope?: string;
  client?: StoredOAuthClientInformation;
  /** The client's secret is ARGPROOF_CLIENT_SECRET, and is not stored. */
  hasOwnSecret?: boolean;
  discovery?: OAuthDiscoveryState;
  tokens?: StoredOAuthTokens;
  /** In milliseconds since 1970. */
  expiresAt?: number;
}

export type StoredLogin = Grant & { tokens: StoredOAuthTokens };

/** Servers on one origin may belong to different people, so the path is part of the key. */
function fileFor(server: URL): string {
  const key = createHash("sha256").update(shownUrl(server).replace(/\/$/, "")).digest("hex");
  const settings = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  return join(settings, "argproof", "logins", `${key}.json`);
}

export function readLogin(server: URL): StoredLogin | undefined {
  const file = fileFor(server);
  if (!existsSync(file)) return undefined;
  const login = tryParse(readText(file, 1)) as Grant | null | undefined;
  if (typeof login?.tokens?.access_token === "string") return login as StoredLogin;
  throw new InputError(
    `The login in ${file} is damaged. Run argproof login or logout with the server's --url.`,
  );
}

export function writeLogin(server: URL, login: StoredLogin): void {
  const file = fileFor(server);
  mkdirSync(dirname(file), { recursive: true });
  // The folder is closed first, so that the file is private from the moment it exists.
  chmodSync(dirname(file), 0o700);
  writeWhole(file, JSON.stringify({ server: shownUrl(server), ...login }));
  chmodSync(file, 0o600);
}

/** Returns whether there was a login to forget. */
export function forgetLogin(server: URL): boolean {
  const file = fileFor(server);
  const existed = existsSync(file);
  rmSync(file, { force: true });
  return existed;
}
