// The code that a fix shows, in the server's own programming language.
import type { Stack } from "../run/types.js";

const CODE = {
  fallback: {
    node: "value ?? fallback",
    python: "fallback if value is None else value",
    go: "if value == nil { value = &fallback }",
  },
  presence: { node: "if (value !== undefined)", python: "if value is not None", go: "if value != nil" },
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

const KEYWORDS = {
  default: { zod: ".default(value)", pydantic: "Field(default=value)", other: '"default": value' },
  maximum: { zod: ".max(n)", pydantic: "Field(le=n)", other: '"maximum": n' },
  maxItems: { zod: ".max(n)", pydantic: "Field(max_length=n)", other: '"maxItems": n' },
};

/** Ends a sentence with how the server's own validator spells a keyword of the schema. */
export function keywordFor(keyword: keyof typeof KEYWORDS, { validator = "" }: Stack): string {
  const { zod, pydantic, other } = KEYWORDS[keyword];
  return `: ${validator.startsWith("zod") ? zod : validator === "pydantic" ? pydantic : other}.`;
}
