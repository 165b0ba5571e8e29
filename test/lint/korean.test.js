import { expect, test } from "vitest";
import { lintAll, object } from "./support.js";

/** Each finding as its rule and what it read. */
const read = (field, description = "x") =>
  lintAll([{ description, inputSchema: object(field ? { field } : {}) }]).map(({ rule, facts = {} }) =>
    `${rule} ${facts.stated ?? facts.choices ?? facts.names ?? ""}`.trim(),
  );

const integer = { type: "integer" };
const string = { type: "string" };
const ten = { type: "integer", default: 10 };
const ONLY_20 = ["default-only-in-prose 20"];
const CHOICES = ['enum-in-prose "paid", "sent", "void"'];

test.each([
  [integer, "The default is 20.", "행 수. 기본값은 20입니다.", ONLY_20],
  [integer, "Rows (default: 20)", "행 수 (기본값: 20)", ONLY_20],
  [integer, "Rows (default 20, max 50)", "행 수(기본 20건, 최대 50건)", ONLY_20],
  [integer, "Rows. 20 if omitted.", "행 수. 생략하면 20건을 조회합니다.", ONLY_20],
  [integer, "Rows. 20 if not specified.", "행 수. 미입력 시 20", ONLY_20],
  [integer, "Rows. Defaults to 20.", "행 수. 디폴트 20", ONLY_20],
  [integer, "Rows. 20 by default.", "행 수. 기본적으로 20건을 반환합니다.", ONLY_20],
  [integer, "Rows. If not given, 20 is used.", "행 수. 지정하지 않으면 20이 적용됩니다.", ONLY_20],
  [integer, "Rows. 20 is the default.", "행 수. 20이 기본값입니다.", ONLY_20],
  [integer, "Default is 50,000 won.", "기본값은 5만 원입니다.", ["default-only-in-prose 50000"]],
  [string, "Defaults to utf-8.", "인코딩. 기본값은 utf-8입니다.", ['default-only-in-prose "utf-8"']],
  [string, "Locale: 'ko' (default)", "언어: 'ko'(기본값)", ['default-only-in-prose "ko"']],
  [
    { enum: ["최신순", "인기순"] },
    'Default: "인기순"',
    "기본값은 인기순입니다.",
    ['default-only-in-prose "인기순"'],
  ],
  [ten, "The default is 20.", "기본값은 20입니다.", ["default-contradicts-prose 20"]],
  [
    { type: "boolean", default: false },
    "Default is true.",
    "기본값은 true입니다.",
    ["default-contradicts-prose true"],
  ],
  [ten, "The default is 20 seconds.", "기본값은 20초입니다.", []],
  [{ ...integer, default: 100000 }, "Default is 100,000 won.", "기본값은 10만 원입니다.", []],
  [{ enum: ["asc", "desc"], default: "desc" }, "Default is newest first.", "기본값은 최신순입니다.", []],
  [integer, "Defaults to 7 days ago.", "기본값은 7일 전입니다.", []],
  [integer, "Default: 10 for lists and 20 otherwise.", "기본값은 10, 검색일 때는 20입니다.", []],
  [integer, "Fails with 400 when it is absent.", "생략하면 400 오류가 납니다.", []],
  [integer, "The basic fare for 1 person", "기본 1인 요금", []],
  [string, "Defaults to the current branch.", "기본값은 현재 브랜치입니다.", []],
  [string, "One of: paid, sent, void", "주문 상태. paid, sent, void 중 하나", CHOICES],
  [string, "Allowed values: paid, sent, void", "허용 값: paid, sent, void", CHOICES],
  [string, "Status (paid, sent or void)", "상태(paid, sent 또는 void)", CHOICES],
  [
    string,
    "Status:\n- paid: a\n- sent: b\n- void: c",
    "상태:\n- paid: 결제\n- sent: 발송\n- void: 취소",
    CHOICES,
  ],
  [string, "Status, such as paid, sent", "상태: paid, sent 등", []],
  [string, "Either id or name", "id 또는 name 중 하나", []],
  [integer, "The order's identifier", "주문 식별자", ["id-as-integer"]],
  [integer, "Customer ID", "고객 ID", ["id-as-integer"]],
  [integer, "How many identifiers", "식별자 개수", []],
  [{ ...string, pattern: "^[A-Z]{3}$" }, "Three uppercase letters", "영문 대문자 세 글자", []],
  [{ ...string, pattern: "^[A-Z]{3}$" }, "The currency", "통화", ["format-unexplained"]],
])("%j: %j and %j are read alike", (schema, english, korean, expected) => {
  for (const description of [english, korean, korean.normalize("NFD")])
    expect(read({ ...schema, description })).toEqual(expected);
});

test.each([
  ["검색합니다.\n\n매개변수:\n  query: 검색어", ["schema-empty query"]],
  ["검색합니다.\n\n파라미터:\n- query (string): 검색어".normalize("NFD"), ["schema-empty query"]],
  ["상태를 봅니다.\n\n매개변수: 없음\nstatus: 결과", []],
])("parameters in a tool's description: %j", (description, expected) => {
  expect(read(undefined, description)).toEqual(expected);
});

test("a long Korean description gives no finding", () => {
  expect(read({ ...integer, description: `기본값은 ${"가".repeat(50_000)} 1,`.repeat(20) })).toEqual([]);
});
