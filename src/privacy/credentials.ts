// The one table of what is secret: the names that secrets go by, and the forms that they take in text.
import { hasRandomPart, replaceRandomTokens } from "./random-text.js";

const SECRET_NAME =
  /token|secret|passw|pwd(?<!^pwd|oldpwd)|passphrase|credential|cookie|private|signature|bearer|authorization|(api|access|license|licence)key|(^|[_.-])(key|pat|pass|auth|sig|dsn)s?([_.-]|$)/i;
/** As in DBPASS, where no separator marks the word. */
const RUN_TOGETHER = /[A-Z](KEY|PASS|AUTH)$/;
/** A name such as TOKEN_FILE is a setting about a secret, and not the secret. */
const ABOUT_A_SECRET =
  /[_.-](file|path|dir|sock|enabled?|disabled?|mode|type|method|name|header|limit|count|length|ttl)$|max.*tokens$/i;

/** Each pattern captures what comes before a credential, then the credential. */
const FORMS = [
  /(\b[a-z][\w+.-]{0,30}:\/\/[^\s/:@"]*:)([^\s/"]+)(?=@)/gi,
  /(:\/\/)([\w.+-]{12,})(?=(?::[^\s/"]*)?@)/g,
  /(\bAuthorization: *(?:Bearer|Basic|token) +)([\w.~+/=-]+)/gi,
  /((?:^|\s)(?:-u|--user)[ =]'?[^\s:]+:)([^\s']+)/g,
  /(\b(?:(?:mysql|mariadb)[\w-]* (?:\S+ ){0,20}?'?-p|sshpass '?-p ?'?|redis-cli (?:\S+ ){0,20}?-a '?))([^\s']+)/g,
  /(\bCookie: *)([^\r\n'"]+)/gi,
  // The address of a webhook or bot is its credential.
  /(\/bot|\/services\/T\w+\/B\w+\/|\/webhooks\/\d+\/)((?<=bot)\d+:[\w-]+|(?<=\/)[\w-]{20,})/g,
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)([^-]+)/g,
  /()(\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk[-_]|AKIA)[\w-]{16,})/g,
];
/** Prose has this form too, as in "the token returned". */
const AFTER_SCHEME = /(\b(?:[Bb]earer|Basic|token) +)([\w.~+/=-]{8,})/g;
/** Most text has none of them, and one search says so sooner than ten. */
const ANY_FORM = new RegExp([...FORMS, AFTER_SCHEME].map(({ source }) => source).join("|"), "i");
/** A name, then what joins it to its value: in a query or form, JSON, YAML, XML, a header, a flag or a multipart form. */
const NAMED =
  /(?<![\w.-])([\w.-]{1,64})(?![\w.-])(\\*"\r\n\r\n|(?<=<[\w.:-]{1,64})>|\\*"?[ \t]*[:=][ \t]*|(?<=(?:^|\s)--?[\w-]+) +(?!-))/g;
const VALUE = /"(?:[^"\\]|\\.)*"|\\+"[^"]*"|'[^']*'|[^\s&"',;<{}[\]]+/y;
/** Findings are about values such as these, and none of them is a secret. */
const NEVER_SECRET = /^(undefined|null|true|false|NaN|Bearer|Basic|%5Bobject.*|)$/;

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2");
  const isSecret = SECRET_NAME.test(words) || RUN_TOGETHER.test(name);
  return isSecret && !words.startsWith("--no-") && !ABOUT_A_SECRET.test(words);
}

const PASSWORD_NAME = /passw|passphrase|pwd|secret\b|api_?key/i;

/** False where JSON text can't have a key that is secret by its name alone, which spares parsing it. */
export function mayNamePassword(json: string): boolean {
  return PASSWORD_NAME.test(json) || json.includes("\\u");
}

/** Many tools have a field called `key` or `token` that is no secret, so there the value counts too. */
export function isSecretField(name: string, value: string): boolean {
  if (!isSecretName(name)) return false;
  return PASSWORD_NAME.test(name) || hasRandomPart(value) || (/token$/i.test(name) && value.length >= 8);
}

/** `mayBeProse`: only a word such as "token" or "password:" comes before it. */
export type Replace = (secret: string, mayBeProse?: boolean) => string;

/** Replaces whatever has the form of a credential, or follows a secret's name. */
export function replaceCredentials(text: string, replace: Replace): string {
  const insideQuotes = (spelled: string, mayBeProse = false) => {
    const [, open = "", value = "", close = ""] = /^(\\*["']|)(.*?)(\\*["']|)$/s.exec(spelled) ?? [];
    return NEVER_SECRET.test(value) ? spelled : open + replace(value, mayBeProse) + close;
  };
  const rest = ANY_FORM.test(text)
    ? FORMS.reduce(
        (each, pattern) => each.replace(pattern, (_, before, value) => before + insideQuotes(value)),
        text,
      ).replace(AFTER_SCHEME, (_, before, value) => before + insideQuotes(value, true))
    : text;
  if (rest.search(NAMED) < 0) return rest;
  let result = "";
  let copied = 0;
  for (const { 0: lead, 1: name = "", index } of rest.matchAll(NAMED)) {
    VALUE.lastIndex = index + lead.length;
    const value = index >= copied && isSecretName(name) ? VALUE.exec(rest)?.[0] : undefined;
    if (value === undefined || namesAMember(rest.slice(Math.max(0, index - 20), VALUE.lastIndex))) continue;
    result +=
      rest.slice(copied, index + lead.length) + insideQuotes(value, !/=$/.test(lead) && !/^\\*"/.test(value));
    copied = index + lead.length + value.length;
  }
  return result + rest.slice(copied);
}

/** Whether the text ends as a validator's `Unrecognized key: "dryRun"` does, where a key is no credential. */
function namesAMember(text: string): boolean {
  return /\b(unrecogni[sz]ed|unexpected|duplicate) keys?: \\*["'][a-z_-]{1,32}\\*["']$/i.test(text);
}

/** For a request, a command line or a body. */
export function replaceInAction(text: string, replace: Replace): string {
  return replaceRandomTokens(replaceCredentials(text, replace), replace);
}

/** For an error or a log, where "password: Required" and "secrets.yaml:3:5" give nothing away. */
export function replaceInMessage(text: string, replace: Replace): string {
  const isProse = (value: string) => /^([A-Za-z][a-z_-]*[.:!)]*|[\P{L}]*|.{0,5}|\P{ASCII}.*)$/u.test(value);
  return replaceInAction(text, (value, mayBeProse) =>
    mayBeProse && isProse(value) ? value : replace(value),
  );
}

/** A key may be any segment of a URL's path, or any value in its query. */
export function replaceInUrl(url: string, replace: Replace): string {
  return replaceCredentials(url, replace).replace(
    /(:\/\/[^\s/?]*)(\S*)/,
    (_, host, rest: string) =>
      host + rest.replace(/(?<=[/=])[\w.~%+-]+/g, (part) => (hasRandomPart(part, 12) ? replace(part) : part)),
  );
}

/** `--token X`, `TOKEN=X`, `--header "Name: X"`, `--user name:X`, a key by itself, and the secrets inside other words. */
export function replaceInCommand(command: string[], replace: Replace): string[] {
  const afterName = (_: string, name: string, secret: string) => name + replace(secret);
  return command.map((word, index) => {
    const flag = command[index - 1] ?? "";
    if (/^--?[\w-]+$/.test(flag) && isSecretName(flag) && !word.startsWith("-")) return replace(word);
    if (/^(--header|-H)$/.test(flag)) return word.replace(/^([\w-]+:\s*)(\S.*)/s, afterName);
    // `docker --user 1000:1000` names a group.
    if (/^(--user|-u)$/.test(flag)) return word.replace(/^(?!\d+:)([^:]+:)(.+)/s, afterName);
    const [, name = "", value = word] = /^([\w.-]+)=(.+)$/s.exec(word) ?? [];
    const isKey = /^[\w+=][\w+=-]*$/.test(value) && hasRandomPart(value, 12);
    return isSecretName(name) || isKey
      ? word.slice(0, -value.length) + replace(value)
      : replaceInUrl(word, replace);
  });
}
