/** The key as a model gets it wrong: in the other naming style, or failing that in the other number. */
export function misspell(key: string): string {
  if (/[a-z\d][A-Z]/.test(key)) return key.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase();
  const camel = key.replace(/(?<=[a-z\d])[_-]([a-z\d])/g, (_, letter: string) => letter.toUpperCase());
  if (camel !== key) return camel;
  return /[^s]s$/.test(key) ? key.slice(0, -1) : `${key}s`;
}

/** What a member's strings are made from: its key after its parent's last word, so that namesakes differ. */
export function innerWord(parent: string, key: string): string {
  return parent === "" ? wordOf(key) : `${parent.slice(parent.lastIndexOf("-") + 1)}-${wordOf(key)}`;
}

/** `old-text` for `oldText` or `old_text`. Only ASCII, so that it reads the same in a URL. */
export function kebab(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1-$2").match(/[a-z\d]+/gi) ?? ["text"];
  return words.join("-").toLowerCase();
}

function wordOf(key: string): string {
  const word = kebab(key).slice(0, 40);
  if (/^[ -~]{1,40}$/.test(key)) return word;
  const hash = [...key].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 46_656, 0);
  return `${word}-${hash.toString(36)}`;
}
