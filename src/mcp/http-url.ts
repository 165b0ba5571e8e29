import type { IncomingMessage } from "node:http";
import { InputError } from "../common/errors.js";

export function parseHttpUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new InputError("The server's URL must be absolute, and begin with http:// or https://.");
}

/** A URL without the parts that may contain a secret. */
export function shownUrl(url: URL): string {
  return url.origin + url.pathname;
}

export function redirectTarget({ statusCode = 0, headers: { location } }: IncomingMessage, from: URL) {
  const isRedirect = statusCode >= 300 && statusCode < 400 && location !== undefined;
  return isRedirect && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
