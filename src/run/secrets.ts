export const MASK = "***";

const SECRET_NAME =
  /token|secret|passw|pwd(?<!^pwd|oldpwd)|passphrase|credential|cookie|private|signature|bearer|authorization|(api|access|license|licence)key|(^|[_.-])(key|pat|pass|auth|sig|dsn)s?([_.-]|$)/i;
/** Such a name holds a setting about a secret, and not the secret. */
const ABOUT_A_SECRET =
  /[_.-](file|path|dir|sock|enabled?|disabled?|mode|type|method|name|header|limit|count|length|ttl)$|max.*tokens$/i;
/** A shorter value would be found all over a run by chance. In a command line it is masked by its place. */
const SHORTEST_SECRET = 4;
const NO_SECRET = /^(true|false|null|none|undefined|\d{1,5})$/i;
const URL_PASSWORD = /\b([a-z][\w+.-]*:\/\/[^\s/:@]*:)([^\s/]+)@/gi;
const QUERY_MEMBER = /([?&])([^=&#\s]+)=([^&#\s]*)/g;

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2");
  return SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words);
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
    else if (value.includes("://")) replaceInUrls(value, keep);
  }
  replaceInCommand(command, keep);
  if (url) replaceInUrls(url, keep);
  const withoutScheme = found.map((secret) => secret.replace(/^(bearer|basic|token)\s+/i, ""));
  return [...found, ...withoutScheme];
}

export function isMaskable(secret: string): boolean {
  return secret.length >= SHORTEST_SECRET && !NO_SECRET.test(secret);
}

export function maskedUrl(url: string): string {
  return replaceInUrls(url, () => MASK);
}

export function maskedCommand(command: string[]): string[] {
  return replaceInCommand(command, () => MASK);
}

type Replace = (secret: string) => string;

function replaceInUrls(text: string, replace: Replace): string {
  return text
    .replace(URL_PASSWORD, (_, start, password) => `${start}${replace(password)}@`)
    .replace(QUERY_MEMBER, (all, mark, name, value) =>
      isSecretName(name) ? `${mark}${name}=${replace(value)}` : all,
    );
}

/** `--token X`, `--token=X`, `TOKEN=X`, `--header "Name: X"` and URLs, as words or inside one word for a shell. */
function replaceInCommand(command: string[], replace: Replace): string[] {
  return command.map((word, index) => {
    const flag = command[index - 1] ?? "";
    if (/^--?[\w-]+$/.test(flag) && isSecretName(flag) && !word.startsWith("-")) return replace(word);
    if (/^(--header|-H)$/.test(flag)) return word.replace(/(?<=^[\w-]+:\s*)\S.*/s, replace);
    const [, name = "", value = ""] = /^([\w.-]+)=(.*)$/s.exec(word) ?? [];
    if (isSecretName(name)) return `${name}=${replace(value)}`;
    return replaceInUrls(word, replace).replace(
      /(?<=^|\s)(--[\w-]+[= ]|\w+=)("[^"]*"|'[^']*'|[^\s-]\S*)/g,
      (all, start: string, value: string) =>
        isSecretName(start.slice(0, -1)) ? start + replace(value.replace(/^["']|["']$/g, "")) : all,
    );
  });
}
