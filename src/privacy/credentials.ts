import { isSecretName, MASK } from "./secrets.js";

/** Each pattern captures what comes before a value, then the value. */
const BY_PLACE = [
  /(\b[a-z][\w+.-]{0,20}:\/\/)([^\s/?#"]+)(?=@)/gi,
  /(\b(?:Bearer|Basic|token) +)([\w.~+/=-]{8,})/g,
  /(\s(?:-u|--user)[ =]'?[^\s:]+:)([^\s']+)/g,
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
/** These are what a finding is about, and never a secret. */
const TELLING = /^(undefined|null|true|false|NaN|)$/;

/** Masks what looks like a credential in an action, but for the sample's own values, which are made up. */
export function maskCredentials(text: string, sentText: string): string {
  const hide = (spelled: string) => {
    const [, open = "", value = "", close = ""] = /^(\\*["']|)(.*?)(\\*["']|)$/s.exec(spelled) ?? [];
    const isOwn = [`"${value}"`, `:${value},`, `:${value}}`].some((form) => sentText.includes(form));
    return TELLING.test(value) || isOwn ? spelled : `${open}${MASK}${close}`;
  };
  const placed = BY_PLACE.reduce(
    (masked, pattern) => masked.replace(pattern, (_, before, value) => before + hide(value)),
    text,
  );
  let masked = "";
  let copied = 0;
  for (const { 0: lead, 1: name = "", index } of placed.matchAll(NAMED)) {
    VALUE.lastIndex = index + lead.length;
    const value = index >= copied && isSecretName(name) ? VALUE.exec(placed)?.[0] : undefined;
    if (value === undefined) continue;
    masked += placed.slice(copied, index + lead.length) + hide(value);
    copied = index + lead.length + value.length;
  }
  return masked + placed.slice(copied);
}
