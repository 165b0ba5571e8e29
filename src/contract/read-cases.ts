// Reads a contract's cases, and the answers that its back ends give them.
import { didYouMean } from "../json/nearest.js";
import { appendPointer } from "../json/pointer.js";
import type { ContractCase, ContractSummary, ExpectedAction } from "../run/types.js";
import type { BackendRule } from "../stand-in/stand-in.js";
import type { WrittenCase } from "./format.js";
import type { Variables } from "./variables.js";
import type { YamlFile } from "./yaml.js";

const METHOD = /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)(?:$| +(.*))/is;
const URL_START = /^(\/|https?:\/\/|\?)/;

export function readCases(
  tool: string,
  cases: WrittenCase[],
  principals: string[],
  variables: Variables,
): (ContractCase & { text?: string })[] {
  const { file } = variables;
  const ids = new Set<string>();
  return cases.map(({ as: principal, send, receive, expect = "handled", out, refusal }, index) => {
    const at = `${appendPointer("/tools", tool)}/cases/${index}`;
    const id = file.wordAt(`${at}/id`);
    if (ids.has(id)) file.fail(`${at}/id`, `${tool} has two cases with the id "${id}".`);
    if (id.includes(":")) file.fail(`${at}/id`, "ids with a colon are kept for generated samples.");
    ids.add(id);
    checkPrincipal(principal, principals, `${at}/as`, file);
    if (receive && expect !== "handled") {
      file.fail(`${at}/receive`, `a call that is ${expect} gives the handler nothing to receive.`);
    }
    if (refusal !== undefined && expect !== "refused")
      file.fail(`${at}/refusal`, "refusal needs expect: refused.", "key");
    if (out?.length && expect === "rejected")
      file.fail(`${at}/out`, "a call that is rejected makes no action.");
    return {
      sample: `${tool}/${id}`,
      tool,
      principal,
      expect,
      text: send && variables.expandArguments(`${at}/send`),
      receive: receive && variables.expandArguments(`${at}/receive`),
      out: out?.map((action, position) => readAction(action, `${at}/out/${position}`, variables)),
      refusal: refusal && expandedText(`${at}/refusal`, variables),
    };
  });
}

export function readBackend(
  rules: BackendRule[],
  principals: string[],
  variables: Variables,
): ContractSummary["backend"] {
  return rules.map(({ as, status, reply }, index) => {
    const at = `/backend/${index}`;
    checkPrincipal(as, principals, `${at}/as`, variables.file);
    const when = readPattern(`${at}/when`, variables);
    if (status !== undefined && status < 200 && isRequest(when))
      variables.file.fail(`${at}/status`, "an HTTP status must be from 200 to 599.");
    return {
      when,
      as,
      status,
      reply: reply === undefined ? undefined : variables.expandArguments(`${at}/reply`),
    };
  });
}

function readAction(
  action: NonNullable<WrittenCase["out"]>[number],
  at: string,
  variables: Variables,
): ExpectedAction {
  if (typeof action === "string") return { pattern: readPattern(at, variables) };
  const { request, command, body } = action;
  if ((request === undefined) === (command === undefined))
    variables.file.fail(at, "an action needs either request or command.");
  return {
    pattern: readPattern(`${at}/${request === undefined ? "command" : "request"}`, variables),
    body: body === undefined ? undefined : variables.expandArguments(`${at}/body`),
  };
}

const isRequest = (pattern: string) => URL_START.test(METHOD.exec(pattern)?.[2] ?? "");

/** A pattern that can match nothing would leave a back end's rule unused, without a word. */
function readPattern(at: string, variables: Variables): string {
  const pattern = expandedText(at, variables).trim();
  const [, method, rest = "/"] = METHOD.exec(pattern) ?? [];
  if (method === undefined) return pattern;
  const isUpperCase = method === method.toUpperCase();
  // `head /etc/hosts` and `patch /tmp/x` are commands.
  const isMistyped = isUpperCase
    ? !URL_START.test(rest)
    : isRequest(pattern) && !/^(head|patch)$/.test(method);
  if (isMistyped)
    variables.file.fail(
      at,
      `a request is written as "${method.toUpperCase()} /path", or with its whole URL.`,
    );
  return pattern;
}

const expandedText = (at: string, variables: Variables): string => JSON.parse(variables.expandArguments(at));

function checkPrincipal(name: string | undefined, principals: string[], at: string, file: YamlFile): void {
  if (name !== undefined && !principals.includes(name))
    file.fail(at, `"${name}" is not under principals.${didYouMean(name, principals)}`);
}
