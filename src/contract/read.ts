import { dirname, resolve } from "node:path";
import { globPattern } from "../common/glob.js";
import { didYouMean } from "../json/nearest.js";
import { appendPointer, toPointer } from "../json/pointer.js";
import { parseExact } from "../json/text.js";
import { getOwn, mapValues, setOwn } from "../json/value.js";
import type { ListedTool, ServerSpec } from "../mcp/server-spec.js";
import { policyFaults, policyPathFaults } from "../policy/faults.js";
import type { Policy } from "../policy/types.js";
import { type ContractCase, type ContractSummary, SERVER_LAYER } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { schemaFaults } from "../schema/faults.js";
import { Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import type { BackendRule } from "../stand-in/stand-in.js";
import { rules } from "../wording/en/index.js";
import type { Baseline } from "./baseline.js";
import { baselinePath, readBaseline } from "./baseline-file.js";
import { checkFormat, type WrittenContract } from "./format.js";
import { readBackend, readCases } from "./read-cases.js";
import { type Caller, readCaller, readServer } from "./server.js";
import { Variables } from "./variables.js";
import { YamlFile } from "./yaml.js";

export interface Contract {
  summary: ContractSummary;
  /** Absolute. The server runs here, and the baseline lies here. */
  folder: string;
  server?: ServerSpec;
  principals: Record<string, Caller>;
  backend: BackendRule[];
  /** `example` is exact JSON text. */
  tools: Record<string, { example?: string; sensitive: string[] }>;
  /** One for each case. */
  samples: Sample[];
  /** The values of its variables, to be masked wherever they turn up. */
  secrets: string[];
  /** Read on first use, and kept. Undefined where none has been recorded. */
  baseline(): Baseline | undefined;
  /** For faults that show only once the server has listed its tools. */
  file: YamlFile;
}

/** A contract's own policy, and each tool's. */
export interface Policies {
  policy: Policy;
  tools: Record<string, Policy>;
}

/** Reads nothing else, so the variables that the contract's server needs don't have to be set. */
export function readPolicies(path: string): Policies {
  const file = new YamlFile(path);
  const written = checkFormat(file);
  checkNames(written, file);
  return {
    policy: written.policy ?? {},
    tools: mapValues(written.tools ?? {}, (tool) => tool?.policy ?? {}),
  };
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
    digest: file.digest,
    variables: variables.names.size > 0 ? [...variables.names] : undefined,
    owners: written.owners ?? undefined,
    review: written.review,
    correctedBy: written.correctedBy,
    policy: written.policy ?? undefined,
    toolPolicies: Object.keys(toolPolicies).length > 0 ? toolPolicies : undefined,
    through: [...new Set(written.through)],
    backend: written.backend ? readBackend(written.backend, Object.keys(principals), variables) : undefined,
    cases,
    accept: written.accept ?? [],
    waive: written.waive ?? [],
  };
  // The origin is printed before anything is sent to it, so no part of it is a secret.
  const origin = server?.url ? new URL(server.url).origin : "";
  const secrets = [...variables.values].filter((value) => !origin.includes(value));
  const backend = (summary.backend ?? []).map(({ reply, ...rule }) => ({
    ...rule,
    reply: reply === undefined ? undefined : parseExact(reply),
  }));
  let recorded: Baseline | undefined;
  const baseline = () => {
    recorded ??= readBaseline(baselinePath(path));
    return recorded;
  };
  return { summary, folder, server, principals, backend, tools, samples, secrets, baseline, file };
}

function checkNames({ correctedBy, through, accept, policy, tools }: WrittenContract, file: YamlFile): void {
  const checkPolicy = (each: Policy | null | undefined, at: string) => {
    const [fault] = each ? policyFaults(each) : [];
    if (fault) file.fail(at + toPointer(fault.at), fault.message, "key");
  };
  checkPolicy(policy, "/policy");
  for (const [name, tool] of Object.entries(tools ?? {}))
    checkPolicy(tool?.policy, toPointer(["tools", name, "policy"]));
  const layers = [SERVER_LAYER, ...(through ?? [])];
  if (correctedBy !== undefined && !layers.includes(correctedBy)) {
    const problem = `correctedBy must be "${SERVER_LAYER}" or an entry of through, not "${correctedBy}".`;
    file.fail("/correctedBy", problem + didYouMean(correctedBy, layers));
  }
  accept?.forEach(({ rule }, index) => {
    if (Object.keys(rules).some((id) => globPattern(rule).test(id))) return;
    file.fail(`/accept/${index}/rule`, `there is no rule "${rule}".${didYouMean(rule, Object.keys(rules))}`);
  });
}

/** A misspelled tool would leave its cases unsent, and look like a pass. */
export function checkToolsExist({ file, tools, summary }: Contract, names: string[]): void {
  const listed = new Set(names);
  const check = (name: string | undefined, at: string, part: "key" | "value") => {
    if (name === undefined || listed.has(name)) return;
    if (part === "value" && names.some((each) => globPattern(name).test(each))) return;
    file.fail(at, `the server has no tool ${JSON.stringify(name)}.${didYouMean(name, names)}`, part);
  };
  for (const name of Object.keys(tools)) check(name, appendPointer("/tools", name), "key");
  for (const [index, { tool }] of summary.accept.entries()) check(tool, `/accept/${index}/tool`, "value");
}

/** A misspelled pointer would leave a secret unmasked, or a field under the wrong policy. Pass every listed tool. */
export function checkFieldsExist({ file, tools, summary }: Contract, listed: ListedTool[]): void {
  const faultIn = (path: string, { inputSchema }: ListedTool) =>
    schemaFaults(inputSchema).length > 0
      ? undefined
      : policyPathFaults({ fields: { [path]: {} } }, new Shapes(inputSchema as Schema))[0]?.message;
  for (const path of Object.keys(summary.policy?.fields ?? {})) {
    if (listed.some((tool) => faultIn(path, tool) === undefined)) continue;
    file.fail(appendPointer("/policy/fields", path), `no tool has the field ${JSON.stringify(path)}.`, "key");
  }
  for (const tool of listed) {
    const at = appendPointer("/tools", tool.name);
    for (const path of Object.keys(getOwn(summary.toolPolicies, tool.name)?.fields ?? {})) {
      const fault = faultIn(path, tool);
      if (fault) file.fail(appendPointer(`${at}/policy/fields`, path), fault, "key");
    }
    for (const [index, path] of getOwn(tools, tool.name)?.sensitive.entries() ?? []) {
      const fault = faultIn(path, tool);
      if (fault) file.fail(`${at}/sensitive/${index}`, fault.replace("The policy", "sensitive"));
    }
  }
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
