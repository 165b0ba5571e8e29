// Finds the secrets that nobody named: a server may have them from a file, a vault or its own source.
import { groupBy } from "../common/group.js";
import { getOrCompute } from "../common/once.js";
import { lastKey } from "../json/pointer.js";
import { isTooDeep, type Json } from "../json/value.js";
import type { Run, Tool, Trace } from "../run/types.js";
import { walkSchema } from "../schema/walk.js";
import {
  isSecretField,
  isSecretName,
  type Replace,
  replaceCredentials,
  replaceInAction,
  replaceInMessage,
} from "./credentials.js";
import { hasRandomPart, replaceRandomTokens } from "./random-text.js";
import { keyedLeaves, type Leaf, leavesIn, sampleValueTest } from "./sample-values.js";

/** A tool that signs each request shows a new credential each time. The rest are masked only where they stand. */
const MAX_FROM_CALLS = 20;

type Search = (text: string, replace: Replace) => string;

function foundBy(
  search: Search,
  texts: Iterable<string | undefined>,
  most = Number.POSITIVE_INFINITY,
): string[] {
  const found = new Set<string>();
  for (const text of new Set(texts)) {
    if (found.size >= most) break;
    search(text ?? "", (secret) => {
      found.add(secret);
      return "";
    });
  }
  return [...found];
}

/** A description or a line of source may well say `password: string`, so there a credential must look random. */
const inProse: Search = (text, replace) =>
  replaceCredentials(text, (value) => (hasRandomPart(value) ? replace(value) : value));
const inAnyText: Search = (text, replace) => replaceRandomTokens(inProse(text, replace), replace);

const textsOf = (value: unknown) =>
  isTooDeep(value) ? [] : keyedLeaves(value as Json).map(([, text]) => text);

export function secretsInRun({ tools, traces, ...rest }: Run): string[] {
  const byTool = groupBy(traces, (trace) => trace.tool);
  const isSamples = sampleValueTest(traces.map((trace) => trace.made));
  // The command line has been masked by rules of its own, and a contract's values are made up.
  const others = { ...rest, source: undefined, contract: undefined, layers: undefined };
  const advertised = tools.map(({ description, inputSchema }) => [description, inputSchema]);
  const derived = tools.map((tool) => ({ ...tool, description: undefined, inputSchema: undefined }));
  const uses = traces.flatMap((trace) => trace.uses?.map((use) => use.value) ?? []);
  return [
    ...tools.flatMap((tool) => inFields(suppliedValues(tool, byTool.get(tool.name) ?? []))),
    ...inFields(givenLeaves(traces), inProse),
    ...foundBy(inProse, [...advertised, rest.layers].flatMap(textsOf)),
    ...foundBy(inAnyText, textsOf([others, derived, uses])).filter((text) => !isSamples(text)),
    ...foundBy(
      replaceInMessage,
      [rest, ...tools].flatMap(({ notices = [] }) => notices.map(({ facts }) => facts?.detail)),
    ),
  ];
}

function* givenLeaves(traces: Trace[]): Iterable<Leaf> {
  for (const { origin, made } of traces) if (origin === "given") yield* leavesIn(made);
}

function inFields(fields: Iterable<Leaf>, search = inAnyText): string[] {
  const byKey = new Map<string, Set<string>>();
  for (const [key, text] of fields) getOrCompute(byKey, key, () => new Set()).add(text);
  return [...byKey].flatMap(([key, texts]) => [
    ...(isSecretName(key) ? [...texts].filter((text) => isSecretField(key, text)) : []),
    ...foundBy(search, texts),
  ]);
}

/** The defaults, and what a layer put into the arguments. A value that changes with each call is no stored secret. */
function suppliedValues({ inputSchema, dynamicDefaults = [], fields = [] }: Tool, traces: Trace[]): Leaf[] {
  const defaults: Leaf[][] = [];
  walkSchema(isTooDeep(inputSchema) || inputSchema, (node, at) => {
    const key = lastKey(at.replace(/(\/(any|one|all)Of\/\d+|\/items)+$/, ""));
    if (!dynamicDefaults.includes(`${at}/default`)) defaults.push(keyedLeaves(node.default, key));
  });
  const byField = new Map<string, { path: string; after: string | undefined }>();
  for (const { changes, principal } of traces) {
    for (const { path, kind, layer, after } of changes) {
      if (after === undefined || kind === "converted") continue;
      const first = getOrCompute(byField, `${path} ${kind} ${layer} ${principal}`, () => ({ path, after }));
      if (first.after !== after) first.after = undefined;
    }
  }
  const isSamples = sampleValueTest(traces.map((trace) => trace.made));
  const steady = [...byField.values()].flatMap(({ path, after }) => leavesIn(after, lastKey(path)));
  const inHandler = fields.flatMap(({ path, whenMissing }) => leavesIn(whenMissing, lastKey(path)));
  return defaults.flat().concat([...steady, ...inHandler].filter(([, text]) => !isSamples(text)));
}

/** What one tool's actions and errors show, so that it is masked too where a finding quotes a part of them. */
export function secretsInCalls(traces: Trace[]): string[] {
  const isSamples = sampleValueTest(traces.map((trace) => trace.sent));
  const notSamples =
    (search: Search): Search =>
    (text, replace) =>
      search(text, (value) => (isSamples(value) ? value : replace(value)));
  const actions = traces.flatMap(({ effects = [] }) =>
    effects.flatMap(({ kind, target, body, headers = {} }) => [
      target,
      kind === "file" ? undefined : body,
      ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    ]),
  );
  return [
    ...foundBy(notSamples(replaceInAction), actions, MAX_FROM_CALLS),
    ...foundBy(
      notSamples(replaceInMessage),
      traces.map((trace) => trace.detail),
      MAX_FROM_CALLS,
    ),
  ];
}
