import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { InputError } from "../common/errors.js";
import { positionIn } from "./read.js";

/** The tree of a JSON file as people keep it, with comments and trailing commas. */
export function parseJsonTree(
  path: string,
  text: string,
  positionOf = (offset: number) => positionIn(path, text, offset),
): Node {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    throw new InputError(`${positionOf(0)}: nested too deeply to read.`);
  }
  const [error] = errors;
  if (tree === undefined && text.trim() === "") throw new InputError(`${path} is empty.`);
  if (tree !== undefined && error === undefined) return tree;
  const cause = error
    ? printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()
    : "no value";
  throw new InputError(`${positionOf(error?.offset ?? 0)}: not valid JSON (${cause}).`);
}
