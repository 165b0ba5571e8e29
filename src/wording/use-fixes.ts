// The code that a fix shows, in the server's own programming language.
import type { Stack } from "../run/types.js";

const CODE = {
  presence: {
    node: "value ?? fallback; if (value !== undefined)",
    python: "fallback if value is None else value",
    go: "*int, *bool, *string; if value != nil",
  },
  default: {
    node: 'z.string().default(value); "default": value',
    python: "name: str = value",
    go: '"default": value',
  },
  maximum: { node: 'z.number().max(n); "maximum": n', python: "Field(le=n)", go: '"maximum": n' },
  maxItems: { node: 'z.array(…).max(n); "maxItems": n', python: "Field(max_length=n)", go: '"maxItems": n' },
  url: {
    node: "encodeURIComponent(value)",
    python: 'urllib.parse.quote(value, safe="")',
    go: "url.PathEscape(value), url.QueryEscape(value)",
  },
  shell: {
    node: "execFile(program, [value])",
    python: "subprocess.run([program, value])",
    go: "exec.Command(program, value)",
  },
  replacement: {
    node: "text.replace(old, () => value)",
    python: "text.replace(old, value)",
    go: "pattern.ReplaceAllLiteralString(text, value)",
  },
  json: { node: "JSON.stringify(value)", python: "json.dumps(value)", go: "json.Marshal(value)" },
  integer: {
    node: "BigInt(value).toString()",
    python: "str(int(value))",
    go: "strconv.FormatInt(int64(value), 10)",
  },
};

/** Ends a sentence: with a colon and the code where the language is known, and otherwise with a full stop. */
export function codeFor(fix: keyof typeof CODE, { language }: Stack): string {
  return language === undefined ? "." : `: ${CODE[fix][language]}.`;
}
