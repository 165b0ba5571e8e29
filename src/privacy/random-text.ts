// Many keys have no telling name or prefix. They are told from words by their look.

const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
/** Each place where text changes between letters and digits, or from a small letter to a capital. */
const SWITCH = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g;

const switchRate = (run: string) => (run.match(SWITCH)?.length ?? 0) / run.length;

/** A loose test, for text that its place already makes suspect. "us-east-1" and "Asia/Seoul" don't pass it. */
export function hasRandomPart(text: string, shortest = 8): boolean {
  const isRandom = (run: string) =>
    run.length >= shortest &&
    /[a-z]/i.test(run) &&
    (/\d/.test(run) || switchRate(run) >= 1 / 4 || /[a-z]{20}|[A-Z]{20}/.test(run));
  return UUID.test(text) || text.split(/[^A-Za-z\d]+/).some(isRandom);
}

/** A strict test, for any text: it passes over long names and UUIDs, which are mostly ids. */
export function replaceRandomTokens(text: string, replace: (token: string) => string): string {
  const isRandom = (run: string) => run.length >= 16 && switchRate(run) >= (/\d/.test(run) ? 1 / 4 : 1 / 3);
  const isBase64Url = (token: string) =>
    /[a-z]/.test(token) && /[A-Z]/.test(token) && switchRate(token) >= 0.3;
  return text.replace(/(?:(?<![\w%-])|(?<=%[\dA-F]{2}))[\w-]{20,}/g, (token) =>
    isBase64Url(token) || token.split(/[_-]/).some(isRandom) ? replace(token) : token,
  );
}
