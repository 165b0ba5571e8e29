/** The key as a model gets it wrong: in the other naming style, or failing that in the other number. */
export function misspell(key: string): string {
  if (/[a-z\d][A-Z]/.test(key)) return key.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase();
  const camel = key.replace(/(?<=[a-z\d])[_-]([a-z\d])/g, (_, letter: string) => letter.toUpperCase());
  if (camel !== key) return camel;
  return /[^s]s$/.test(key) ? key.slice(0, -1) : `${key}s`;
}
