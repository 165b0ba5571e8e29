import { unescape as percentDecoded } from "node:querystring";

export const MASK = "***";
export const MASKED_JSON = JSON.stringify(MASK);

const SECRET_NAME =
  /token|secret|passw|pwd(?<!^pwd|oldpwd)|passphrase|credential|cookie|private|signature|bearer|authorization|(api|access|license|licence)key|(^|[_.-])(key|pat|pass|auth|sig|dsn)s?([_.-]|$)/i;
/** Such a name holds a setting about a secret, and not the secret. */
const ABOUT_A_SECRET =
  /[_.-](file|path|dir|sock|enabled?|disabled?|mode|type|method|name|header|limit|count|length|ttl)$|max.*tokens$/i;
/** A shorter value would be found all over a run by chance. In a command line it is masked by its place. */
const SHORTEST_SECRET = 4;
const NO_SECRET = /^(true|false|null|none|undefined|\d{1,5})$/i;
/** The shortest line of a secret, or user name in a URL, that is taken for a secret by itself. */
const LONG_ENOUGH = 20;

/** Each has two groups: what comes before a secret, and the secret. */
const BY_PLACE = [
  /\b([a-z][\w+.-]{0,30}:\/\/[^\s/:@]*:)([^\s/]+)(?=@)/gi,
  new RegExp(String.raw`(://)([\w-]{${LONG_ENOUGH},})(?=@)`, "g"),
  /\b(Bearer +|Authorization: *Basic +)([\w.~+/=-]+)/gi,
];
/** The same, where what comes before must name a secret: in a query, connection string, JSON or shell line. */
const BY_NAME = [
  /((?<=[?&])[\w.-]+=)([^&#\s]+)/g,
  /((?<=;) ?[\w.-]+=)([^;\s]+)/g,
  /("[\w.-]+"\s*:\s*")((?:[^"\\]|\\.)+)/g,
  /(?<=^|\s)(--[\w-]+[= ]|\w+=)("[^"]*"|'[^']*'|[^\s-]\S*)/g,
];

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2");
  return SECRET_NAME.test(words) && !words.startsWith("--no-") && !ABOUT_A_SECRET.test(words);
}

interface Holder {
  command?: string[];
  url?: string;
  env?: Record<string, string | undefined>;
  headers?: Record<string, string>;
}

/** Every header's value, and each secret-looking variable or argument, that a server would be given. */
export function secretsOf({ command = [], url, env, headers = {} }: Holder): string[] {
  const found = Object.values(headers);
  const keep = (secret: string) => {
    found.push(secret);
    return MASK;
  };
  for (const [name, value = ""] of Object.entries({ ...(command.length > 0 && process.env), ...env })) {
    if (isSecretName(name)) keep(value);
    replaceInText(value, keep);
  }
  replaceInCommand(command, keep);
  for (const text of [...command, url ?? ""]) replaceInText(text, keep);
  return found.flatMap((secret) => [secret, ...partsOf(secret)]);
}

/** A server may show a secret without its scheme, decoded from its URL, or a line at a time. */
function partsOf(secret: string): string[] {
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= LONG_ENOUGH);
  return [secret.replace(/^(bearer|basic|token)\s+/i, ""), percentDecoded(secret), ...lines];
}

export function isMaskable(secret: string): boolean {
  return secret.length >= SHORTEST_SECRET && !NO_SECRET.test(secret);
}

export function maskedUrl(url: string): string {
  return replaceInText(url, () => MASK);
}

export function maskedCommand(command: string[]): string[] {
  return replaceInCommand(command, () => MASK);
}

type Replace = (secret: string) => string;

function replaceInText(text: string, replace: Replace): string {
  const hide = (_: string, start: string, secret: string) =>
    start + replace(secret.replace(/^["']|["']$/g, ""));
  const hideIfNamed = (all: string, start: string, secret: string) =>
    isSecretName(start.replace(/[^\w.-]/g, "")) ? hide(all, start, secret) : all;
  const placed = BY_PLACE.reduce((each, pattern) => each.replace(pattern, hide), text);
  return BY_NAME.reduce((each, pattern) => each.replace(pattern, hideIfNamed), placed);
}

/** `--token X`, `--token=X`, `TOKEN=X` and `--header "Name: X"`, and the secrets inside other words. */
function replaceInCommand(command: string[], replace: Replace): string[] {
  return command.map((word, index) => {
    const flag = command[index - 1] ?? "";
    if (/^--?[\w-]+$/.test(flag) && isSecretName(flag) && !word.startsWith("-")) return replace(word);
    if (/^(--header|-H)$/.test(flag)) return word.replace(/(?<=^[\w-]+:\s*)\S.*/s, replace);
    const [, name = "", value = ""] = /^([\w.-]+)=(.*)$/s.exec(word) ?? [];
    return isSecretName(name) ? `${name}=${replace(value)}` : replaceInText(word, replace);
  });
}
