import { itemSchema, membersOf, type Shape } from "../../schema/shapes.js";
import type { Rule } from "../rule.js";
import { hasType, hitAt, propertiesIn } from "./subschemas.js";

/** `id`, `user_id`, `userIds`, `uid`, `hash`; not `grid` or `paid`. */
const ID_NAME = /(?:^|[_.-])(?:u?id|U?ID|hash|snowflake)s?$|[a-z\d](?:I[dD]|Uid|Hash)s?$/;
const ID_PROSE = /^(?:the |an? )?(?:[\w'-]+ ){0,2}(?:id|identifier|hash)(?: of\b|[.,]|$)|snowflake|64-bit/i;
const KOREAN_ID_PROSE =
  /^(?:\S+ ){0,2}\S*?(?:식별자|아이디|고유 ?번호|해시|(?<=[가-힣] ?)ID)(?:입니다)?(?:[.,]| ?\(|$)|64 ?비트/;

export const idAsInteger: Rule<"id-as-integer"> = {
  id: "id-as-integer",
  severity: "note",
  *check(subject) {
    for (const property of propertiesIn(subject)) {
      if (
        !ID_NAME.test(property.key) &&
        ![ID_PROSE, KOREAN_ID_PROSE].some((prose) => prose.test(property.description))
      )
        continue;
      const values = property.shapes.flatMap((shape): Shape[] =>
        hasType(shape, "array") ? (subject.reference?.shapes.of(itemSchema(shape, 0)) ?? []) : [shape],
      );
      // Where a string is allowed too, a long id has a safe way in.
      if (values.some(canRound) && !values.some((shape) => hasType(shape, "string"))) yield hitAt(property);
    }
  },
};

function canRound(shape: Shape): boolean {
  const bound = shape.maximum ?? shape.exclusiveMaximum ?? Number.POSITIVE_INFINITY;
  const isSmall =
    bound <= 2 ** 53 || membersOf(shape) !== undefined || /int(?:8|16|32)$/.test(shape.format ?? "");
  return (hasType(shape, "integer") || hasType(shape, "number")) && !isSmall;
}
