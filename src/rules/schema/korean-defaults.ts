// Finds the phrases in which a Korean description states a default. Where in doubt it finds none.

export interface DefaultPhrase {
  /** The value without its particle. A unit follows a number after a space, as in English. */
  text: string;
  /** Whether the phrase names the default outright. Otherwise it may tell of an outcome. */
  isNamed: boolean;
}

export const QUOTED = String.raw`"[^"\n]*"|'[^'\n]*'|\x60[^\x60\n]*\x60|“[^”\n]*”`;
const UNIT =
  "건|개월|개|명|회|번|줄|행|초|분|시간|일|주|년|원|자|글자|페이지|단계|토큰|바이트|밀리초|%|[A-Za-z]{1,3}";
const NUMBER = String.raw`(?<digits>-?\d+(?:,\d{3})*(?:\.\d+)?)(?<scale>[천만억])?(?: ?(?<unit>${UNIT}))?`;
const WORD = String.raw`(?<word>${QUOTED}|\[[^\]\n]*\]|[\w#./~*@+:-]*[\w/*]|[가-힣]+?)`;
/** A copula, a particle or the end of the clause. Any other word would make it "7 days ago" or "the 404 error". */
const ENDING = String.raw`(?=(?: ?(?:입니다|이다|임|이며|이고|이에요|예요)|[이가을를]|으?로|씩)(?![가-힣])|\s*(?:$|[;()\]\n]|[.,](?!\d)))`;
const VALUE = `(?:${NUMBER}|${WORD})${ENDING}`;

const DEFAULT = String.raw`(?:기본\s?(?:값|설정)|디폴트\s?값?)`;
const IF_OMITTED =
  "(?:생략(?:하면|되면| ?시|[할한된] 경우)|미(?:입력|지정|설정) ?시|(?:지정|입력|설정|전달)하지 않(?:으면|[을은] 경우)|값이 없으면|비워 ?두면)";

const PHRASES: [pattern: RegExp, isNamed: boolean][] = [
  // "기본값은 20입니다", "(기본 20건)". Inside a clause, "기본" alone means "basic".
  [new RegExp(String.raw`(?:${DEFAULT}\s*[:=은는]?|(?<=^|[.,;(] ?)기본\s*[:=은 ])\s*${VALUE}`, "g"), true],
  // "asc(기본값)", "20이 기본값입니다"
  [
    new RegExp(
      String.raw`(?<=^|[\s:,|])(?<word>${QUOTED}|[\w.-]+)(?: ?\((?:${DEFAULT}|기본)\)|[이가] ${DEFAULT})`,
      "g",
    ),
    true,
  ],
  // "생략하면 20건을 조회합니다", "기본적으로 20건"
  [new RegExp(`(?:${IF_OMITTED}(?:에는|에)?|기본적으로|기본으로|${DEFAULT}으?로),? ${VALUE}`, "g"), false],
];

const SCALES: Record<string, number> = { 천: 1e3, 만: 1e4, 억: 1e8 };
/** The rest of the sentence gives another value for another case. */
const CONDITIONAL = /^[^.\n]*(?:경우|때|이면|에서는)[^.\n]*\d/;

export function koreanDefaults(description: string): DefaultPhrase[] {
  if (!/[가-힣]/.test(description)) return [];
  return PHRASES.flatMap(([pattern, isNamed]) =>
    [...description.matchAll(pattern)].flatMap(({ 0: phrase, index, groups = {} }) => {
      const { digits, scale = "", unit, word = "" } = groups;
      if (CONDITIONAL.test(description.slice(index + phrase.length))) return [];
      const amount = digits && Number(digits.replaceAll(",", "")) * (SCALES[scale] ?? 1);
      return { text: amount === undefined ? word : `${amount} ${unit ?? ""}`.trim(), isNamed };
    }),
  );
}
