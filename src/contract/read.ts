import { dirname, resolve } from "node:path";
import { didYouMean } from "../json/nearest.js";
import { appendPointer } from "../json/pointer.js";
import { mapValues, setOwn } from "../json/value.js";
import type { ServerSpec } from "../mcp/types.js";
import type { Policy } from "../policy/types.js";
import { type ContractCase, type ContractSummary, SERVER_LAYER } from "../run/types.js";
import { BASE_SCENARIO, type Sample } from "../samples/types.js";
import { rules } from "../wording/en/index.js";
import { checkFormat, type WrittenContract, type WrittenTool } from "./format.js";
import { type Caller, readCaller, readServer } from "./server.js";
import { Variables } from "./variables.js";
import { YamlFile } from "./yaml.js";

export interface Contract {
  summary: ContractSummary;
  /** Absolute. The server runs here, and the baseline lies here. */
  folder: string;
  server?: ServerSpec;
  principals: Record<string, Caller>;
  /** `example` is exact JSON text. */
  tools: Record<string, { example?: string; sensitive: string[] }>;
  /** One for each case. */
  samples: Sample[];
  /** The values of its variables, to be masked wherever they turn up. */
  secrets: string[];
  /** For faults that show only once the server has listed its tools. */
  file: YamlFile;
}

export function readContract(path: string, allowEnv: string[] = []): Contract {
  const file = new YamlFile(path);
  const written = checkFormat(file);
  checkNames(written, file);
  const folder = dirname(resolve(path));
  const variables = new Variables(file, allowEnv);
  const server = written.server && { ...readServer(written.server, variables), cwd: folder };
  const principals = mapValues(written.principals ?? {}, (caller, name) =>
    readCaller(caller ?? {}, appendPointer("/principals", name), server, variables),
  );

  const toolPolicies: Record<string, Policy> = {};
  const cases: ContractCase[] = [];
  const samples: Sample[] = [];
  const tools = mapValues(written.tools ?? {}, (tool, name) => {
    const at = appendPointer("/tools", name);
    if (tool?.policy) setOwn(toolPolicies, name, tool.policy);
    for (const { text, ...each } of readCases(name, tool?.cases ?? [], Object.keys(principals), variables)) {
      cases.push(each);
      samples.push({ id: each.sample, tool: name, text, origin: "case", principal: each.principal });
    }
    const example = tool?.example && variables.expandArguments(`${at}/example`);
    return { example, sensitive: tool?.sensitive ?? [] };
  });

  const summary: ContractSummary = {
    file: path,
    owners: written.owners ?? undefined,
    review: written.review,
    correctedBy: written.correctedBy,
    policy: written.policy ?? undefined,
    toolPolicies: Object.keys(toolPolicies).length > 0 ? toolPolicies : undefined,
    through: [...new Set(written.through)],
    cases,
    accept: written.accept ?? [],
    waive: written.waive ?? [],
  };
  // The origin is printed before anything is sent to it, so no part of it is a secret.
  const origin = server?.url ? new URL(server.url).origin : "";
  const secrets = [...variables.values].filter((value) => !origin.includes(value));
  return { summary, folder, server, principals, tools, samples, secrets, file };
}

function readCases(
  tool: string,
  cases: NonNullable<WrittenTool["cases"]>,
  principals: string[],
  variables: Variables,
): (ContractCase & { text?: string })[] {
  const { file } = variables;
  const ids = new Set<string>();
  return cases.map(({ as: principal, send, receive, expect = "handled" }, index) => {
    const at = `${appendPointer("/tools", tool)}/cases/${index}`;
    const id = file.wordAt(`${at}/id`);
    if (ids.has(id)) file.fail(`${at}/id`, `${tool} has two cases with the id "${id}".`);
    if (id === BASE_SCENARIO || id.includes(":")) {
      file.fail(`${at}/id`, `"${BASE_SCENARIO}" and ids with a colon are kept for generated samples.`);
    }
    ids.add(id);
    if (principal !== undefined && !principals.includes(principal)) {
      file.fail(`${at}/as`, `"${principal}" is not under principals.${didYouMean(principal, principals)}`);
    }
    if (receive && expect !== "handled") {
      file.fail(`${at}/receive`, `a call that is ${expect} gives the handler nothing to receive.`);
    }
    return {
      sample: `${tool}/${id}`,
      tool,
      principal,
      expect,
      text: send && variables.expandArguments(`${at}/send`),
      receive: receive && variables.expandArguments(`${at}/receive`),
    };
  });
}

function checkNames({ correctedBy, through, accept }: WrittenContract, file: YamlFile): void {
  const layers = [SERVER_LAYER, ...(through ?? [])];
  if (correctedBy !== undefined && !layers.includes(correctedBy)) {
    const problem = `correctedBy must be "${SERVER_LAYER}" or an entry of through, not "${correctedBy}".`;
    file.fail("/correctedBy", problem + didYouMean(correctedBy, layers));
  }
  accept?.forEach(({ rule }, index) => {
    if (Object.hasOwn(rules, rule)) return;
    file.fail(`/accept/${index}/rule`, `there is no rule "${rule}".${didYouMean(rule, Object.keys(rules))}`);
  });
}

/** A misspelled tool would leave its cases unsent, and look like a pass. */
export function checkToolsExist({ file, tools, summary }: Contract, names: string[]): void {
  const listed = new Set(names);
  const check = (name: string | undefined, at: string, part: "key" | "value") => {
    if (name === undefined || listed.has(name)) return;
    file.fail(at, `the server has no tool ${JSON.stringify(name)}.${didYouMean(name, names)}`, part);
  };
  for (const name of Object.keys(tools)) check(name, appendPointer("/tools", name), "key");
  for (const [index, { tool }] of summary.accept.entries()) check(tool, `/accept/${index}/tool`, "value");
}

/** What the contract has argproof run or set besides the server's command, to be said before it does. */
export function disclosures({ summary, server, principals }: Contract): string[] {
  const names = new Set(
    [server, ...Object.values(principals)].flatMap((each) => Object.keys(each?.env ?? {})),
  );
  return [
    ...(names.size > 0 ? [`${summary.file} sets ${[...names].join(", ")} for the server`] : []),
    ...(summary.through.length > 0 ? [`${summary.file} runs the layers ${summary.through.join(", ")}`] : []),
  ];
}
