// The one table of what is secret: the names that secrets go by, and the forms that they take in text.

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
  /(\b(?:[Bb]earer|Basic|token) +)([\w.~+/=-]{8,})/g,
  /((?:^|\s)(?:-u|--user)[ =]'?[^\s:]+:)([^\s']+)/g,
  /(\b(?:(?:mysql|mariadb)[\w-]* (?:\S+ ){0,20}?'?-p|sshpass '?-p ?'?|redis-cli (?:\S+ ){0,20}?-a '?))([^\s']+)/g,
  /(\bCookie: *)([^\r\n'"]+)/gi,
  // The address of a webhook or bot is its credential.
  /(\/bot|\/services\/T\w+\/B\w+\/|\/webhooks\/\d+\/)((?<=bot)\d+:[\w-]+|(?<=\/)[\w-]{20,})/g,
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)([^-]+)/g,
  /()(\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk[-_]|AKIA)[\w-]{16,})/g,
];
/** A name, then what joins it to its value: in a query or form, JSON, YAML, XML, a header, a flag or a multipart form. */
const NAMED =
  /(?<![\w.-])([\w.-]{1,64})(\\*"\r\n\r\n|(?<=<[\w.:-]{1,64})>|\\*"?[ \t]*[:=][ \t]*|(?<=(?:^|\s)--?[\w-]+) +(?!-))/g;
const VALUE = /"(?:[^"\\]|\\.)*"|\\+"[^"]*"|'[^']*'|[^\s&"',;<{}[\]]+/y;
/** Findings are about values such as these, and none of them is a secret. */
const NEVER_SECRET = /^(undefined|null|true|false|NaN|Bearer|Basic|)$/;

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2");
  const isSecret = SECRET_NAME.test(words) || RUN_TOGETHER.test(name);
  return isSecret && !words.startsWith("--no-") && !ABOUT_A_SECRET.test(words);
}

export type Replace = (secret: string) => string;

/** Replaces whatever has the form of a credential, or follows a secret's name. */
export function replaceCredentials(text: string, replace: Replace): string {
  const insideQuotes = (spelled: string) => {
    const [, open = "", value = "", close = ""] = /^(\\*["']|)(.*?)(\\*["']|)$/s.exec(spelled) ?? [];
    return NEVER_SECRET.test(value) ? spelled : open + replace(value) + close;
  };
  const rest = FORMS.reduce(
    (each, pattern) => each.replace(pattern, (_, before, value) => before + insideQuotes(value)),
    text,
  );
  let result = "";
  let copied = 0;
  for (const { 0: lead, 1: name = "", index } of rest.matchAll(NAMED)) {
    VALUE.lastIndex = index + lead.length;
    const value = index >= copied && isSecretName(name) ? VALUE.exec(rest)?.[0] : undefined;
    if (value === undefined) continue;
    result += rest.slice(copied, index + lead.length) + insideQuotes(value);
    copied = index + lead.length + value.length;
  }
  return result + rest.slice(copied);
}
