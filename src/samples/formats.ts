import type { Shape } from "../schema/shapes.js";

/** A string in some format, from the field's name and a count that starts at 1. */
type Maker = (word: string, count: number) => string;

const digits = (count: number, width: number) => String(count).padStart(width, "0");
const base64 = (text: string) => Buffer.from(text).toString("base64");
const base64url = (text: string) => Buffer.from(text).toString("base64url");
const instant = (count: number) => new Date(Date.UTC(2030, 0, 14 + count, 9, 29 + count)).toISOString();

export const plainText: Maker = (word, count) => `${word}-${count}`;
/** Short enough for a host name and for the local part of an address. */
const label: Maker = (word, count) => plainText(word.slice(0, 56), count);
const url: Maker = (word, count) => `https://example.invalid/${word}-${count}`;
// As reserved as `.invalid`, which pydantic refuses in an address.
const email: Maker = (word, count) => `${label(word, count)}@example.com`;
const hostname: Maker = (word, count) => `${label(word, count)}.example.invalid`;
const ipv4: Maker = (_, count) => `192.0.2.${count % 256}`;
const ipv6: Maker = (_, count) => `2001:db8::${count.toString(16)}`;
const cidrv4: Maker = (word, count) => `${ipv4(word, count)}/32`;
const date: Maker = (_, count) => instant(count).slice(0, 10);
const dateTime: Maker = (_, count) => `${instant(count).slice(0, 19)}Z`;
// The format asks for an offset, but zod publishes it for times that may not have one.
const time: Maker = (_, count) => instant(count).slice(11, 19);
const duration: Maker = (_, count) => `P${count}D`;
const json: Maker = (word, count) => JSON.stringify({ [word]: count });
const encoded: Maker = (word, count) => base64(plainText(word, count));
const uuid =
  (version: number): Maker =>
  (_, count) =>
    `00000000-0000-${version}000-8000-${digits(count, 12)}`;

/** Formats that say what a string is for, and refuse none. */
export const ANY_TEXT = ["password", "binary", "path"];

/** The formats of JSON Schema, and those that zod, Valibot, pydantic and OpenAPI add. */
export const FORMATS: Readonly<Record<string, Maker>> = {
  "date-time": dateTime,
  date,
  time,
  duration,
  "time-delta": duration,
  email,
  "idn-email": email,
  "name-email": (word, count) => `${word} <${email(word, count)}>`,
  hostname,
  "idn-hostname": hostname,
  ipv4,
  ipv6,
  ipvanyaddress: ipv4,
  cidrv4,
  ipv4network: cidrv4,
  ipvanynetwork: cidrv4,
  cidrv6: (word, count) => `${ipv6(word, count)}/128`,
  uri: url,
  url,
  iri: url,
  "uri-reference": url,
  "iri-reference": url,
  "uri-template": url,
  uuid: uuid(4),
  guid: uuid(4),
  ...Object.fromEntries([1, 3, 4, 5, 6, 7, 8].map((version) => [`uuid${version}`, uuid(version)])),
  "json-pointer": (word, count) => `/${word}-${count}`,
  "relative-json-pointer": (word, count) => `0/${word}-${count}`,
  regex: plainText,
  ...Object.fromEntries(ANY_TEXT.map((format) => [format, plainText])),
  byte: encoded,
  base64: encoded,
  base64url: (word, count) => base64url(plainText(word, count)),
  json,
  "json-string": json,
  jwt: (word, count) => ['{"alg":"HS256","typ":"JWT"}', json(word, count), word].map(base64url).join("."),
  e164: (_, count) => `+120255501${digits(count % 100, 2)}`,
};

/** A string's format. Some schemas state it as an encoding or a media type. */
export function formatOf({ format, contentEncoding, contentMediaType }: Shape): string | undefined {
  if (typeof contentEncoding === "string") return format ?? contentEncoding;
  return format ?? (contentMediaType === "application/json" ? "json" : undefined);
}

/** What a field's name, or failing that its description, plainly asks for. */
const HINTS: [name: RegExp, description: RegExp, Maker][] = [
  [/(^|-)(url|uri|href|link|endpoint|webhook)s?$/, /^(\w+ ){0,3}URL\b/, url],
  [/(^|-)e-?mail(s|-address)?$/, /^(\w+ ){0,3}e-?mail address\b/i, email],
  [/(^|-)(host|host-?name|domain)s?$/, /^(\w+ ){0,2}(hostname|domain name)\b/i, hostname],
  [/(^|-)ip(s|-address)?$/, /^(\w+ ){0,2}IP address\b/, ipv4],
  [/(^|-)[ug]uids?$/, /^(\w+ ){0,3}UUID\b/, uuid(4)],
  [/(^|-)(date-?time|timestamp|(created|updated|starts|ends|expires)-at)$/, /\bISO[ -]?8601\b/, dateTime],
  [/(^|-)dates?$/, /\bYYYY-MM-DD\b/, date],
];

export function hintedMaker(word: string, description = ""): Maker | undefined {
  const hint = HINTS.find(([name]) => name.test(word)) ?? HINTS.find(([, prose]) => prose.test(description));
  return hint?.[2];
}

/** For a pattern with no format beside it: what such patterns most often stand for. */
export const USUAL_MAKERS: readonly Maker[] = [
  plainText,
  url,
  email,
  date,
  dateTime,
  hostname,
  ipv4,
  uuid(4),
  cidrv4,
];
