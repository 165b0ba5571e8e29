import { resolve } from "node:path";
import { StartError } from "../mcp/client.js";
import type { ServerSpec } from "../mcp/server-spec.js";
import type { Launch } from "../mcp/types.js";
import type { Caveat } from "../run/caveats.js";
import { type Layer, type Mode, type Notice, SERVER_LAYER, type Stack } from "../run/types.js";
import { RequiredPaths } from "../sandbox/required-paths.js";
import type { BackendRule, StandIn } from "../stand-in/stand-in.js";
import { type OnEnvironment, Tap } from "../tap/reader.js";
import { notice } from "../wording/notice.js";
import type { CallStyle } from "./call-style.js";
import { Confinement } from "./confinement.js";
import { startsContainer } from "./container.js";
import type { Relisting } from "./observation.js";
import { Session } from "./session.js";
/** The audit's options that decide how the server is run. */
export interface ServerOptions {
  cwd?: string;
  timeout?: number;
  protocol?: string;
  sandboxRead?: string[];
  live?: string[];
  liveGenerated?: string[];
  samples?: unknown;
  dryRun?: boolean;
  plan?: boolean;
  /** Gets the environment of the running server, which may contain secrets of its own. */
  onEnvironment?: OnEnvironment;
  /** Told when the server is being started, and all that is left is to wait for it. */
  onSpawn?(): void;
  /** The contract's answers for the stand-in. */
  backend?: BackendRule[];
}

export type Principals = Record<string, Pick<ServerSpec, "env" | "headers">>;

export const DEFAULT_TIMEOUT_SECONDS = 10;
/** Starting may take a download, as with `npx`. */
const DEFAULT_START_SECONDS = 30;

/**
 * The server under audit. Each mode and principal needs a process of its own, and one runs at a
 * time, since they may share a port or a lock file.
 */
export class Server {
  /** The session that listed the tools. It may have been closed since. */
  first!: Session;
  /** It did not start in the sandbox at first, so its start-up code ran outside. */
  startedOutside = false;
  /** How often its start-up code has run again outside the sandbox, after a failure. */
  unconfinedRestarts = 0;
  /** The limit for which the sandbox ended the last process, if it did. */
  exceededLimit: string | undefined;
  /** By tool, once its trial calls have reached the stand-in. */
  readonly callStyles = new Map<string, CallStyle>();
  readonly timeoutMs: number;
  readonly #spec: ServerSpec;
  readonly #principals: Principals;
  readonly #options: ServerOptions;
  readonly #tap: Tap | undefined;
  #confinement: Confinement | undefined;
  #sandboxed: Promise<Session | Notice> | undefined;
  #running: { key: string; session: Session } | undefined;
  #lastKey: string | undefined;
  #refusesTap = false;
  #unchecked = { prompts: 0, templates: 0 };

  private constructor(spec: ServerSpec, principals: Principals, options: ServerOptions) {
    this.#spec = spec;
    this.#principals = principals;
    this.#options = options;
    this.#tap = spec.command && new Tap(options.onEnvironment);
    this.timeoutMs = (options.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  }

  static async start(
    spec: ServerSpec,
    principals: Principals,
    options: ServerOptions,
    sendsCalls: boolean,
  ): Promise<Server> {
    const server = new Server(spec, principals, options);
    try {
      server.first = await server.#startFirst(sendsCalls);
      server.#unchecked = await server.first.client.countUnchecked();
      await server.#retrySandbox();
      return server;
    } catch (error) {
      await server.close();
      throw error;
    }
  }

  get isRemote(): boolean {
    return this.#spec.command === undefined;
  }

  get isInContainer(): boolean {
    return startsContainer(this.#spec.command);
  }

  get standIn(): StandIn | undefined {
    return this.#confinement?.standIn;
  }

  get caveats(): Caveat[] {
    const count = String(this.unconfinedRestarts + 1);
    const restarts = this.unconfinedRestarts > 0 ? [notice("restarted-unconfined", { count })] : [];
    const asked =
      this.first.isConfined && this.#confinement?.startActions.some(({ kind }) => kind === "http");
    const { prompts, templates } = this.#unchecked;
    const notTools = notice("not-tools", { prompts: String(prompts), templates: String(templates) });
    return [
      ...restarts,
      ...(asked ? [notice("listed-from-stand-in")] : []),
      ...(prompts + templates > 0 ? [notTools] : []),
    ].map((each) => ({
      notice: each,
    }));
  }

  stackOf(tool: string): Stack | undefined {
    return this.first.stacks.get(tool);
  }

  async relist(): Promise<Relisting[]> {
    const { tools } = await this.first.settle({ patient: true });
    return tools ? [{ before: this.first.listing.tools, after: tools }] : [];
  }

  layer(): Layer {
    const [proof] = this.first.proofs;
    const versions = proof?.versions ?? { sdk: "unknown" };
    return {
      id: SERVER_LAYER,
      kind: "server",
      versions,
      protocol: this.first.client.protocol,
      options: proof?.options ?? "unknown",
    };
  }

  /** A session in the sandbox that lists tools, or why there is none. It is tried once. */
  sandboxed(): Promise<Session | Notice> {
    this.#sandboxed ??= this.#startInSandbox();
    return this.#sandboxed;
  }

  async session(mode: Mode, principal?: string): Promise<Session> {
    // Nothing is intercepted or watched on a remote server, so one connection serves both listing and calls.
    const key = JSON.stringify([this.isRemote || mode, principal]);
    if (this.#running?.key === key) return this.#running.session;
    if (this.#running) await this.reset();
    const caller = principal === undefined ? undefined : this.#principals[principal];
    const spec = {
      ...this.#spec,
      env: { ...this.#spec.env, ...caller?.env },
      headers: { ...lowerCased(this.#spec.headers), ...lowerCased(caller?.headers) },
    };
    const launch = this.isRemote ? undefined : this.#launch(spec, mode);
    if (launch && mode !== "sandbox" && key === this.#lastKey) this.unconfinedRestarts++;
    const { protocol, timeout = DEFAULT_START_SECONDS } = this.#options;
    const startTimeoutMs = 1000 * Math.max(timeout, DEFAULT_TIMEOUT_SECONDS);
    const common = { spec, tap: this.#tap, mode, protocol, timeoutMs: this.timeoutMs, startTimeoutMs };
    this.#options.onSpawn?.();
    const session = await (launch && mode === "sandbox"
      ? (this.#confinement as Confinement).start(launch, principal, (confined) =>
          Session.open({ ...common, launch: confined, dial: this.standIn?.loopback?.connect }),
        )
      : Session.open({ ...common, launch }));
    this.#running = { key, session };
    this.#lastKey = key;
    this.#tap?.readEnvironments();
    return session;
  }

  /** Throws where the tap could not tell all that it saw. */
  checkNoEventsLost(): void {
    this.#tap?.checkNoneLost();
  }

  async reset(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    if (running) this.exceededLimit = running.session.exceededLimit;
    await running?.session.close();
  }

  async close(): Promise<void> {
    await this.reset();
    this.#confinement?.close();
    this.#tap?.close();
  }

  /** Whoever asks for real handlers gets the tools that the server lists with its real back end. */
  async #startFirst(sendsCalls: boolean): Promise<Session> {
    const { dryRun, live, liveGenerated } = this.#options;
    if (sendsCalls && !dryRun && !live?.length && !liveGenerated?.length) {
      const inside = await this.sandboxed();
      if (inside instanceof Session) return inside;
    }
    try {
      return await this.session("dry-run");
    } catch (error) {
      if (error instanceof StartError) error.message += this.#confinement?.startHint ?? "";
      // Node's permission model may forbid reading the tap. The server then starts without it.
      if (!(error instanceof StartError && /ERR_ACCESS_DENIED|FileSystemRead/.test(error.message)))
        throw error;
      this.#refusesTap = true;
      return this.session("dry-run");
    }
  }

  /** `helpers` are the paths of programs that an earlier start has missed. */
  async #startInSandbox(helpers: string[] = []): Promise<Session | Notice> {
    if (this.#tap === undefined) return notice("remote-server");
    if (this.isInContainer) return notice("in-container");
    const { sandboxRead = [], cwd = "", backend } = this.#options;
    const launch = this.#launch(this.#spec, "sandbox");
    const opened = await Confinement.open(launch, {
      tap: this.#tap,
      readable: [...sandboxRead.map((path) => resolve(cwd, path)), ...helpers],
      proof: this.first?.proofs[0],
      url: this.#spec.url,
      backend,
    });
    if ("code" in opened) return opened;
    this.#confinement = opened;
    const started = await this.session("sandbox").catch((error) => {
      if (error instanceof StartError) return error;
      throw error;
    });
    const failedTest = await opened.sandbox.pendingTest;
    if (failedTest) {
      await this.reset();
      opened.close();
      this.#confinement = undefined;
      return failedTest;
    }
    if (started instanceof Session)
      return started.listing.tools.length > 0 ? started : notice("sandbox-no-tools");
    const missed = helpers.length === 0 ? new RequiredPaths(launch).ofProgramsNamedIn(started.message) : [];
    if (missed.length > 0) {
      opened.close();
      return this.#startInSandbox(missed);
    }
    // The start outside that follows is none of the restarts that calls cause.
    this.#lastKey = undefined;
    const [address, detail] = [opened.missingService, started.message];
    return address
      ? notice("sandbox-needs-service", { address, detail })
      : notice("sandbox-no-start", { detail });
  }

  /** A start outside may be all that the server lacked, as when `npx` had to download it or hid which Node it runs. */
  async #retrySandbox(): Promise<void> {
    const before = await this.#sandboxed;
    if (before === undefined || before instanceof Session) return;
    if (this.#confinement === undefined && this.first.proofs[0]?.start === undefined) return;
    this.#confinement?.close();
    this.#sandboxed = undefined;
    this.startedOutside = true;
    const inside = await this.sandboxed();
    if (inside instanceof Session) this.first = inside;
  }

  #launch({ command = [], cwd = "", env, url }: ServerSpec, mode: Mode): Launch {
    const plain = { ...process.env, ...env };
    const tapped = this.#refusesTap
      ? undefined
      : this.#tap?.environment(plain, mode, { http: url !== undefined });
    return { command, cwd: resolve(cwd), env: tapped ?? plain };
  }
}

function lowerCased(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}
