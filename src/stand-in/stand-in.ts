// argproof's end of the stand-in, for one audit: what it answers, and where it listens.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../files/cleanup.js";
import { stringifyExact } from "../json/text.js";
import type { Json } from "../json/value.js";
import type { Launch, RequestId } from "../mcp/types.js";
import { DEFAULT_SCRIPT, type GenericAnswer, type Script } from "./answers.js";
import type { Loopback, Network } from "./loopback.js";
import type { PortPlan } from "./port-plan.js";
import { isLoopback } from "./ports.js";
import { SCRIPT_FILE, writeScript } from "./script-file.js";

/** One entry of the contract's `backend`. */
export interface BackendRule {
  /** A pattern of `matchesAction`. */
  when: string;
  /** The rule applies to this principal only. */
  as?: string;
  /** The HTTP status, or a command's exit code. Success by default. */
  status?: number;
  /** Text is sent as it is, and any other value as JSON. */
  reply?: Json;
}

/** Each names a file of trusted certificates to some runtime or client. */
const TRUST_VARIABLES = [
  "SSL_CERT_FILE",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "NODE_EXTRA_CA_CERTS",
  "DENO_CERT",
  "AWS_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "HTTPLIB2_CA_CERTS",
  "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
];
/** No proxy can be reached from the sandbox, and a request to one would hide its real target. */
const PROXY_VARIABLE = /^(https?|all)_proxy$/i;

export class StandIn {
  readonly #folder = scratchFolder();
  /** The sandbox must show this folder as it changes. */
  readonly folder = this.#folder.path;
  readonly ports: PortPlan;
  /** Absent while Node's observer is enough. */
  loopback: Loopback | undefined;
  readonly #scriptFile = join(this.folder, "script.json");
  readonly #trustFile = join(this.folder, "authority.pem");
  readonly #rules: BackendRule[];
  #script: Script & { soleCall?: RequestId } = DEFAULT_SCRIPT;
  #scriptKey = "";

  constructor(ports: PortPlan, rules: BackendRule[] = []) {
    this.ports = ports;
    this.#rules = rules;
  }

  /** Call it only while no call is running. */
  answerWith(
    generic: GenericAnswer,
    principal: string | undefined,
    calls: { soleCall?: RequestId; readsOriginals?: boolean } = {},
  ): void {
    const key = JSON.stringify([generic, principal, calls]);
    if (key === this.#scriptKey) return;
    this.#scriptKey = key;
    const rules = this.#rules.filter((rule) => rule.as === undefined || rule.as === principal);
    this.#script = { generic, rules: rules.map(scriptRule), ...calls };
    this.#share();
  }

  environment(env: Launch["env"]): Launch["env"] {
    const direct = Object.entries(env).filter(([name]) => !PROXY_VARIABLE.test(name));
    const trust = this.loopback ? TRUST_VARIABLES.map((name) => [name, this.#trustFile]) : [];
    return Object.fromEntries([...direct, ...trust, [SCRIPT_FILE, this.#scriptFile]]);
  }

  /** Later starts get the loopback too. Certificates are slow to load, so a plain Node server goes without. */
  async addLoopback(): Promise<void> {
    const [{ Authority }, { Loopback }] = await Promise.all([
      import("./authority.js"),
      import("./loopback.js"),
    ]);
    const authority = new Authority();
    writeFileSync(this.#trustFile, authority.certificate);
    this.loopback = new Loopback(authority, () => this.#script);
  }

  /** Sets up the network of a server that is about to start. */
  async prepare(network: Network): Promise<void> {
    await this.loopback?.attach(network);
    await this.loopback?.listen(this.ports.beforeStart);
    this.#share();
  }

  /** Takes those of the plan's later ports that the started server has left free. */
  async listenAfterStart(): Promise<void> {
    await this.loopback?.listen(this.ports.afterStart);
    this.#share();
  }

  /** After a call that reached no back end and gave this error. False if there is no further port to try. */
  async listenOnMore(error: string | undefined): Promise<boolean> {
    if (error === undefined || !this.loopback || !this.ports.learnFromCall(error)) return false;
    await this.listenAfterStart();
    return true;
  }

  close(): void {
    this.loopback?.close();
    this.#folder.remove();
  }

  #share(): void {
    writeScript(this.#scriptFile, {
      ...this.#script,
      backEndPorts: [...this.ports.beforeStart, ...this.ports.afterStart]
        .filter(({ host }) => isLoopback(host))
        .map(({ port }) => port),
      standInPorts: this.loopback?.ports ?? [],
    });
  }
}

function scriptRule({ when, status = 200, reply = {} }: BackendRule): Script["rules"][number] {
  return { when, status, body: typeof reply === "string" ? reply : stringifyExact(reply) };
}
