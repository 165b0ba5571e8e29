/**
 * JSON Schema asks for Unicode patterns, but real schemas hold escapes such as `\-` that only the
 * older syntax takes. Undefined where neither does.
 */
export function compilePattern(pattern: string): RegExp | undefined {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(pattern, flags);
    } catch {}
  }
  return undefined;
}
