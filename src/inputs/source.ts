import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { InputError } from "../common/errors.js";
import { printable } from "../common/printable.js";
import { shellLine } from "../common/shell.js";
import type { Contract } from "../contract/read.js";
import type { ListedTool, ServerSpec } from "../mcp/server-spec.js";
import { MASK, maskedCommand, maskedUrl, secretsOf } from "../privacy/secrets.js";
import type { Run, Source } from "../run/types.js";
import type { HostConfig, HostServer } from "./host-config.js";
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
  /** The server's name in a host's config. */
  configEntry?: string;
  /** What a contract or a config will run. It may come from a supplier, so the user is told before it starts. */
  disclosures?: string[];
}

export interface SourceOptions extends AuditOptions {
  /** `config`, where the caller has parsed it already. */
  hostConfig?: HostConfig;
  /** The same options go to other servers too. */
  inFleet?: boolean;
}

export function checkOneSource(kind: Run["kind"], options: AuditOptions): void {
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
}

export async function resolveSource(kind: Run["kind"], options: SourceOptions): Promise<Resolved> {
  checkOneSource(kind, options);
  const { command, url, config, tools } = options;
  const isNamed = (command ?? url ?? config ?? tools) !== undefined;
  const contractFile = options.contract ?? (isNamed ? undefined : defaultContract(options));
  const ignoresContract = contractFile === undefined && existsSync(inFolder(options, DEFAULT_CONTRACT));
  if (options.updateBaseline && contractFile === undefined) {
    const how = ignoresContract ? USE_CONTRACT : "Draft one with argproof init, and name it with --contract.";
    throw new InputError(`--update-baseline needs a contract. ${how}`);
  }
  const contracts = contractFile === undefined ? undefined : await import("../contract/read.js");
  const contract = contracts?.readContract(inFolder(options, contractFile as string), options.allowEnv ?? []);
  // A baseline that can't be read is refused before any call.
  if (kind !== "lint") contract?.baseline();

  if (tools !== undefined) {
    const { readToolList } = await import("./tool-list.js");
    return {
      source: { label: tools, args: sourceArguments(options) },
      tools: readToolList(inFolder(options, tools)),
      contract,
      secrets: contract?.secrets ?? [],
    };
  }

  const configured = config === undefined ? undefined : await readConfig(config, options);
  const base = configured?.spec ?? (isNamed ? { command, url, cwd: options.cwd } : contract?.server);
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
  const args = sourceArguments({ ...options, server: configured?.name });
  const resolved: Resolved = {
    source: { label, args },
    spec,
    contract,
    secrets,
    configEntry: configured?.name,
  };
  if (contracts && contract) {
    const from = !isNamed
      ? [`${contract.summary.file} ${spec.command ? "starts" : "connects to"} ${label}`]
      : [];
    resolved.disclosures = [...from, ...contracts.disclosures(contract)];
  } else if (ignoresContract && kind === "audit") {
    resolved.disclosures = [`No contract is used, since a server was named. ${USE_CONTRACT}`];
  }
  if (configured)
    resolved.disclosures = [...entryDisclosures(configured, label), ...(resolved.disclosures ?? [])];
  return resolved;
}

function entryDisclosures({ name, spec, unset }: HostServer, label: string): string[] {
  const start = spec.command
    ? `starting ${label}`
    : `connecting to ${/^[^?#]*?\/\/[^/?#]*/.exec(label)?.[0] ?? label}`;
  const lines = [...unset.map((variable) => `the environment variable ${variable} is not set.`), start];
  return lines.map((line) => printable(`${name}: ${line}`));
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

async function readConfig(path: string, { hostConfig, cwd = "", server = [] }: SourceOptions) {
  const config = hostConfig ?? new (await import("./host-config.js")).HostConfig(path, resolve(cwd));
  return config.server([server].flat());
}

/** `--live` is left out on purpose: a pasted line must not run a handler. */
function sourceArguments(options: AuditOptions): string[] {
  const flags: [string, (string | undefined)[]][] = [
    ["--url", [options.url && maskedUrl(options.url)]],
    ["--header", Object.keys(options.headers ?? {}).map((name) => `${name}: ${MASK}`)],
    ["--config", [options.config]],
    ["--server", [options.server].flat()],
    ["--tools", [options.tools]],
    ["--contract", [options.contract]],
    ["--env", options.allowEnv ?? []],
    ["--samples", [typeof options.samples === "string" ? options.samples : undefined]],
    ["--protocol", [options.protocol]],
    ["--timeout", [options.timeout?.toString()]],
    ["--sandbox-read", options.sandboxRead ?? []],
  ];
  return [
    ...flags.flatMap(([flag, values]) =>
      values.flatMap((value) => (value === undefined ? [] : [flag, value])),
    ),
    ...(options.command ? ["--", ...maskedCommand(options.command)] : []),
  ];
}
