import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { nodeText } from "../json/text.js";
import { getOwn, isObject, type Json } from "../json/value.js";

/**
 * A `tools/call` line with corrected arguments. Whatever `corrected` shares with `sent` keeps its text, so a
 * long id or `10.0` beside a correction is not rounded or respelled.
 */
export function withArguments(line: string, sent: Json | undefined, corrected: Json): string {
  const params = findNodeAtLocation(parseTree(line) as Node, ["params"]) as Node;

  function write(node: Node | undefined, before: Json | undefined, after: Json): string {
    if (node && before === after) return nodeText(node, line);
    if (node && Array.isArray(before) && Array.isArray(after))
      return `[${after.map((item, index) => write(node.children?.[index], before[index], item)).join()}]`;
    if (!node || !isObject(before) || !isObject(after)) return JSON.stringify(after);
    const nodes = membersOf(node);
    return objectText(
      Object.entries(after).map(([key, value]) => [key, write(nodes.get(key), getOwn(before, key), value)]),
    );
  }

  const nodes = membersOf(params);
  const members = new Map([...nodes].map(([key, node]) => [key, nodeText(node, line)]));
  members.set("arguments", write(nodes.get("arguments"), sent, corrected));
  return line.slice(0, params.offset) + objectText([...members]) + line.slice(params.offset + params.length);
}

/** Of a repeated key, the last counts, as it did when the arguments were checked. */
function membersOf(object: Node): Map<string, Node> {
  return new Map(object.children?.map(({ children = [] }) => [children[0]?.value, children[1] as Node]));
}

function objectText(members: [key: string, text: string][]): string {
  return `{${members.map(([key, text]) => `${JSON.stringify(key)}:${text}`).join()}}`;
}
