import { type Node, parseTree } from "jsonc-parser";
import { appendPointer, isWithin } from "../json/pointer.js";
import { hasTags, tagOf } from "../json/tagged.js";
import { exactValue, nodeText, stringifyExact, tryParseExact } from "../json/text.js";
import { isObject, isTooDeep } from "../json/value.js";

/** Text in pieces. Those at odd indexes are marked. */
export type Marked = string[];

const LONGEST_PARSED = 100_000;
/** Valid JSON never contains this character raw, so it can stand for the edge of a mark. */
const EDGE = "\0";

/**
 * Arguments as they were written, with the members at `paths` marked. Where they are longer than `room`,
 * the members that lead to none of those are left out. Tagged values are spelled short if `tagged`.
 */
export function excerpt(text: string, paths: string[], room: number, tagged = false): Marked {
  const spellsTags = tagged && hasTags(text);
  if ((paths.length === 0 && !spellsTags) || text.length > LONGEST_PARSED) return [text];
  const value = tryParseExact(text);
  if (value === undefined || isTooDeep(value)) return [text];
  const brief = text.length > room && paths.length > 0;

  function spell(node: Node, pointer: string, isMarked: boolean): string {
    if (node.type !== "object" && node.type !== "array") return nodeText(node, text);
    const short = spellsTags ? spellTag(node, text) : undefined;
    if (short !== undefined) return short;
    const members = (node.children ?? []).map((child, index) => {
      const [key, member = child] = child.type === "property" ? (child.children ?? []) : [];
      const path = appendPointer(pointer, key?.value ?? index);
      if (brief && !isMarked && !paths.some((each) => isWithin(each, path))) return "…";
      const marks = !isMarked && paths.includes(path);
      const spelled = (key ? `${nodeText(key, text)}:` : "") + spell(member, path, isMarked || marks);
      return marks ? EDGE + spelled + EDGE : spelled;
    });
    const inside = members.filter((member, index) => member !== "…" || members[index - 1] !== "…").join(",");
    return node.type === "array" ? `[${inside}]` : `{${inside}}`;
  }

  return spell(parseTree(text) as Node, "", false).split(EDGE);
}

/** `undefined`, or `Date("…")`. */
function spellTag(node: Node, text: string): string | undefined {
  const value = exactValue(node, text);
  const tag = tagOf(value);
  if (tag === undefined || !isObject(value)) return undefined;
  const name = JSON.stringify(tag).slice(1, -1);
  const inside = value.value ?? value.json;
  return inside === undefined ? name : `${name}(${stringifyExact(inside)})`;
}

/** At most `most` characters, the last an ellipsis where some were cut. */
export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Each piece is cut alone, so that a long value can't push a mark out of sight. */
export function clipMarked(pieces: Marked, most: number): Marked {
  if (pieces.join("").length <= most) return pieces;
  const share = Math.max(24, Math.floor(most / Math.ceil(pieces.length / 2)));
  return pieces.map((piece) => clip(piece, share));
}
