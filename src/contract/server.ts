// The parts of a contract that start or reach something.
import { parse } from "shell-quote";
import { appendPointer } from "../json/pointer.js";
import { type JsonObject, mapValues } from "../json/value.js";
import type { ServerSpec } from "../mcp/server-spec.js";
import type { WrittenCaller, WrittenContract } from "./format.js";
import type { Variables } from "./variables.js";
import { NO_BREAK_SPACE, NOT_A_SPACE } from "./yaml.js";

export type Caller = Pick<ServerSpec, "env" | "headers">;

/** These would run other code than the printed command, or run it before the tap or the sandbox is in place. */
const LOADS_CODE =
  /^(PATH|BASH_ENV|ENV|GCONV_PATH|OPENSSL_CONF|NODE_(OPTIONS|PATH)|PYTHON(PATH|HOME|USERBASE)|(LD|DYLD|NPM_CONFIG|ARGPROOF_TAP)_.*)$/i;

export function readServer(
  written: NonNullable<WrittenContract["server"]>,
  variables: Variables,
): ServerSpec {
  const { file } = variables;
  if (written.command === undefined && written.url === undefined) {
    file.fail("/server", 'server needs "command" or "url".');
  }
  const url = written.url && variables.expand(written.url, "/server/url");
  if (url !== undefined && !(URL.canParse(url) && /^https?:/i.test(url))) {
    file.fail("/server/url", "server.url must be a URL that starts http:// or https://.");
  }
  const words =
    typeof written.command === "string"
      ? splitCommand(written.command, (problem) => file.fail("/server/command", problem))
      : written.command?.map((_, index) => file.wordAt(`/server/command/${index}`));
  // Split first, so that a variable's value stays one word.
  const command = words?.map((word) => variables.expand(word, "/server/command"));
  return { command, url, ...readCaller(written, "/server", { command, url }, variables) };
}

export function readCaller(
  written: WrittenCaller,
  pointer: string,
  server: ServerSpec | undefined,
  variables: Variables,
): Caller {
  const { file, allowed } = variables;
  const read = (section: JsonObject | null | undefined, key: keyof Caller, needs: "command" | "url") => {
    if (!section) return undefined;
    if (server && !server[needs])
      file.fail(`${pointer}/${key}`, `${key} would do nothing without server.${needs}.`);
    return mapValues(section, (_, name) => {
      const at = appendPointer(`${pointer}/${key}`, name);
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
        file.fail(at, `${JSON.stringify(name)} is no name for ${key}.`, "key");
      if (key === "env" && LOADS_CODE.test(name) && !allowed.includes(name)) {
        file.fail(
          at,
          `${name} decides what code runs, so a contract sets it only with --env ${name}.`,
          "key",
        );
      }
      const value = variables.expand(file.wordAt(at), at);
      if (key === "headers" && /[\r\n]/.test(value)) file.fail(at, "a header's value must be on one line.");
      return value;
    });
  };
  return { env: read(written.env, "env", "command"), headers: read(written.headers, "headers", "url") };
}

function splitCommand(line: string, fail: (problem: string) => never): string[] {
  const words = parseLine(line, fail).map((entry) => {
    if (typeof entry === "string") return entry;
    if ("pattern" in entry) return entry.pattern;
    const sign = "op" in entry ? entry.op : "#";
    return fail(`the command runs with no shell, so "${sign}" means nothing. Quote it, or name a script.`);
  });
  if (words.length === 0) fail("server.command must be filled in.");
  if (/^\w+=/.test(words[0] as string))
    fail("the command runs with no shell. Set variables under server.env.");
  return words;
}

function parseLine(line: string, fail: (problem: string) => never) {
  const unquoted = line.replace(/\\\W|'[^']*'|"(?:\\.|[^"\\])*"/gs, "");
  // shell-quote would take each of these silently.
  if (/["']/.test(unquoted)) fail("the command has a quote left open.");
  if (unquoted.includes("\\"))
    fail("a shell would drop the backslash. Write the path with /, or give a list of words.");
  if (unquoted.includes(NO_BREAK_SPACE)) fail(NOT_A_SPACE);
  try {
    return parse(line, (name) => (name === "" ? "$" : `\${${name}}`));
  } catch {
    return fail("the command has a variable whose braces are empty or left open.");
  }
}
