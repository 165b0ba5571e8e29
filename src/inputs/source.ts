import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { InputError } from "../common/errors.js";
import { shellLine } from "../common/shell.js";
import type { Contract } from "../contract/read.js";
import type { ListedTool, ServerSpec } from "../mcp/server-spec.js";
import { MASK, maskedCommand, maskedUrl, secretsOf } from "../privacy/secrets.js";
import type { Run, Source } from "../run/types.js";
import type { AuditOptions } from "./options.js";

export const DEFAULT_CONTRACT = "argproof.yaml";
const USE_CONTRACT = `To use ${DEFAULT_CONTRACT}, leave the server out, or add --contract ${DEFAULT_CONTRACT}.`;

/** What the options name: a server or a list of tools, and perhaps a contract. */
export interface Resolved {
  source: Source;
  spec?: ServerSpec;
  tools?: ListedTool[];
  contract?: Contract;
  secrets: string[];
  /** What the contract will run. It may come from a supplier, so the user is told before it starts. */
  disclosures?: string[];
}

export async function resolveSource(kind: Run["kind"], options: AuditOptions): Promise<Resolved> {
  const { command, url, config, tools } = options;
  const named = [command ?? url, config, tools].filter((each) => each !== undefined).length;
  if (named > 1) throw new InputError("Name one source: a command or --url, --config, or --tools.");
  if (options.server !== undefined && config === undefined)
    throw new InputError("--server names an entry of --config FILE, which is missing.");
  if (tools !== undefined && kind === "audit") {
    throw new InputError(
      "--tools has no server to call. Use it with lint or compare, or give the server's command after --.",
    );
  }

  const contractFile = options.contract ?? (named === 0 ? defaultContract(options) : undefined);
  const ignoresContract = contractFile === undefined && existsSync(inFolder(options, DEFAULT_CONTRACT));
  if (options.updateBaseline && contractFile === undefined) {
    const how = ignoresContract ? USE_CONTRACT : "Draft one with argproof init, and name it with --contract.";
    throw new InputError(`--update-baseline needs a contract. ${how}`);
  }
  const contracts = contractFile === undefined ? undefined : await import("../contract/read.js");
  const contract = contracts?.readContract(inFolder(options, contractFile as string), options.allowEnv ?? []);
  // A baseline that can't be read is refused before any call.
  if (kind !== "lint") contract?.baseline();
  const args = sourceArguments(options);

  if (tools !== undefined) {
    const { readToolList } = await import("./tool-list.js");
    return {
      source: { label: tools, args },
      tools: readToolList(inFolder(options, tools)),
      contract,
      secrets: contract?.secrets ?? [],
    };
  }

  const configured = config === undefined ? undefined : await readConfig(config, options);
  const base = configured?.spec ?? (named === 0 ? contract?.server : { command, url, cwd: options.cwd });
  if (!base?.command?.length && base?.url === undefined) {
    throw new InputError(
      contract
        ? `${contract.summary.file} names no server. Add one, or give its command after --.`
        : "The server's command is empty.",
    );
  }
  const spec = {
    ...base,
    env: { ...base.env, ...options.env },
    headers: { ...base.headers, ...options.headers },
  };
  if (spec.url === undefined && options.headers) throw new InputError("--header needs a server with a URL.");

  const callers = Object.values(contract?.principals ?? {});
  const secrets = [
    ...[spec, ...callers].flatMap(secretsOf),
    ...(configured?.secrets ?? []),
    ...(contract?.secrets ?? []),
  ];
  const label = spec.command ? shellLine(maskedCommand(spec.command)) : maskedUrl(spec.url as string);
  const resolved: Resolved = { source: { label, args }, spec, contract, secrets };
  if (contracts && contract) {
    const from =
      named === 0 ? [`${contract.summary.file} ${spec.command ? "starts" : "connects to"} ${label}`] : [];
    resolved.disclosures = [...from, ...contracts.disclosures(contract)];
  } else if (ignoresContract && kind === "audit") {
    resolved.disclosures = [`No contract is used, since a server was named. ${USE_CONTRACT}`];
  }
  return resolved;
}

function defaultContract(options: AuditOptions): string {
  if (existsSync(inFolder(options, DEFAULT_CONTRACT))) return DEFAULT_CONTRACT;
  throw new InputError(
    `No server was named, and there is no ${DEFAULT_CONTRACT} here. Give its command after --, as in: argproof audit -- node server.js`,
  );
}

/** A path as the user would write it, from the folder that the options name. */
export function inFolder({ cwd }: AuditOptions, path: string): string {
  return cwd === undefined || isAbsolute(path) ? path : join(cwd, path);
}

async function readConfig(path: string, options: AuditOptions) {
  const { readHostConfig } = await import("./host-config.js");
  return readHostConfig(path, options.server, resolve(options.cwd ?? ""));
}

/** `--live` is left out on purpose: a pasted line must not run a handler. */
function sourceArguments(options: AuditOptions): string[] {
  const flags: [string, (string | undefined)[]][] = [
    ["--url", [options.url && maskedUrl(options.url)]],
    ["--header", Object.keys(options.headers ?? {}).map((name) => `${name}: ${MASK}`)],
    ["--config", [options.config]],
    ["--server", [options.server]],
    ["--tools", [options.tools]],
    ["--contract", [options.contract]],
    ["--env", options.allowEnv ?? []],
    ["--samples", [typeof options.samples === "string" ? options.samples : undefined]],
    ["--protocol", [options.protocol]],
    ["--sandbox-read", options.sandboxRead ?? []],
  ];
  return [
    ...flags.flatMap(([flag, values]) =>
      values.flatMap((value) => (value === undefined ? [] : [flag, value])),
    ),
    ...(options.command ? ["--", ...maskedCommand(options.command)] : []),
  ];
}
