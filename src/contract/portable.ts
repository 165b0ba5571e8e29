// A default or description may contain a path. A baseline writes it the same way on every system.
import { type Json, mapLeaves } from "../json/value.js";

/** The rest of a path, after the name that stands for its folder. */
const BELOW_FOLDER = /(?<=\((?:folder|home)\))(?:[\\/][^\s\\/"']*(?: [^\s\\/"']+(?=\\))?)+/g;
/** A whole value such as `.\data` or `logs\today.txt`. */
const RELATIVE_PATH = /^(\.\.?(\\[\w. -]+)+\\?|[\w.-]+(\\[\w. -]+)+\.[A-Za-z]\w{0,4})$/;

/** Writes the contract's folder as `(folder)`, the user's home as `(home)`, and paths with forward slashes. */
export function portableValues(folder: string, home: string): (value: Json) => Json {
  const names = Object.entries({ "(folder)": folder, "(home)": home })
    .filter(([, path]) => path.length > 1)
    .map(([name, path]) => ({ name, pattern: wholePath(path) }));
  const named = (text: string) =>
    names.reduce((each, { name, pattern }) => each.replace(pattern, name), text);
  return (value) => mapTexts(value, (text) => forwardSlashes(named(text)));
}

export const withForwardSlashes = (value: Json) => mapTexts(value, forwardSlashes);

function forwardSlashes(text: string): string {
  if (!text.includes("\\")) return text;
  const forward = (path: string) => path.replaceAll("\\", "/");
  return text.replace(BELOW_FOLDER, forward).replace(RELATIVE_PATH, forward);
}

/** Windows takes either slash in a path. */
function wholePath(path: string): RegExp {
  const pattern = path.replace(/[^\w/]/g, (char) => (char === "\\" ? "[\\\\/]" : `\\${char}`));
  return new RegExp(`(?<![\\w.-])${pattern}(?![\\w-])`, "g");
}

function mapTexts(value: Json, map: (text: string) => string): Json {
  return mapLeaves(value, (leaf) => (typeof leaf === "string" ? map(leaf) : leaf));
}
