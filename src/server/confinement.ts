// Starts a server in the sandbox, with as much of the stand-in as it turns out to need.
import { StartError } from "../mcp/client.js";
import type { Launch } from "../mcp/types.js";
import type { Effect, Notice } from "../run/types.js";
import { isNodeProgram } from "../sandbox/paths.js";
import { openSandbox } from "../sandbox/sandbox.js";
import type { ConfineWithNetwork, Sandbox, SandboxOptions } from "../sandbox/types.js";
import { GENERIC_ANSWER_NAMES, type GenericAnswer } from "../stand-in/answers.js";
import { NO_CONNECTION, PortPlan } from "../stand-in/port-plan.js";
import { addressesIn, isLoopback } from "../stand-in/ports.js";
import { type BackendRule, StandIn } from "../stand-in/stand-in.js";
import type { Tap } from "../tap/reader.js";
import { notice } from "../wording/notice.js";
import type { Session } from "./session.js";

export interface ConfinementOptions extends Pick<SandboxOptions, "readable" | "proof"> {
  tap: Tap;
  /** Where the command serves HTTP, if it does. */
  url?: string;
  backend?: BackendRule[];
}

type Open = (launch: Launch) => Promise<Session>;

export class Confinement {
  /** What the server did before it listed its tools, or failed to. */
  startActions: Effect[] = [];
  #confineWithNetwork: ConfineWithNetwork | undefined;
  #hasTriedLoopback = false;
  #startAnswers = [...GENERIC_ANSWER_NAMES];
  #hasStarted = false;
  #startError: StartError | undefined;

  private constructor(
    readonly sandbox: Sandbox,
    readonly standIn: StandIn,
    readonly tap: Tap,
  ) {}

  static async open(
    launch: Launch,
    { tap, readable, proof, url, backend }: ConfinementOptions,
  ): Promise<Confinement | Notice> {
    const [served] = addressesIn([url ?? ""], {});
    if (served && !isLoopback(served.host)) return notice("http-unconfined");
    const standIn = new StandIn(new PortPlan(addressesIn(launch.command, launch.env), served?.port), backend);
    const sandbox = await openSandbox(launch, {
      readable,
      proof,
      tapFile: tap.file,
      standInFolder: standIn.folder,
    });
    if ("code" in sandbox) {
      standIn.close();
      return sandbox;
    }
    const confinement = new Confinement(sandbox, standIn, tap);
    if (served || !isNodeProgram(launch)) await confinement.#addLoopback();
    if (!served || standIn.loopback) return confinement;
    confinement.close();
    return (await sandbox.pendingTest) ?? notice("http-unconfined");
  }

  /** The address of a database or the like that the server tried to reach while it started. */
  get missingService(): string | undefined {
    const attempt = this.startActions.find(({ problem }) => problem === "unknown-protocol");
    return attempt?.target.replace("connect ", "");
  }

  /** A line to add to the error of a server that starts neither inside nor outside. */
  get startHint(): string | undefined {
    if (this.missingService) return `\nIt tried to connect to ${this.missingService}.`;
    if (!this.startActions.some(({ kind }) => kind === "http")) return undefined;
    const advice = "Give the answers that it needs under backend in argproof.yaml";
    return `\nIn the sandbox, no generic answer to its requests let it start. ${advice}. There: ${this.#startError?.message}`;
  }

  /** The first start is repeated for as long as its failure shows what to change. */
  async start(launch: Launch, principal: string | undefined, open: Open): Promise<Session> {
    let furthest: { error: StartError; actions: Effect[] } | undefined;
    for (;;) {
      const outcome = await this.#tryStart(launch, principal, open);
      if (!(outcome instanceof StartError)) {
        if (await this.#keeps(outcome)) return outcome;
        continue;
      }
      if (!furthest || this.startActions.length > furthest.actions.length)
        furthest = { error: outcome, actions: this.startActions };
      if (!this.#hasStarted && (await this.#adaptTo(outcome))) continue;
      this.startActions = furthest.actions;
      this.#startError = furthest.error;
      throw furthest.error;
    }
  }

  /** A session that is not kept is closed, also where something fails on the way. */
  async #keeps(session: Session): Promise<boolean> {
    let isKept = false;
    try {
      if (!this.#hasStarted && (await this.#adaptTo(session))) return false;
      this.#hasStarted = true;
      await this.standIn.listenAfterStart();
      isKept = true;
      return true;
    } finally {
      if (!isKept) await session.close();
    }
  }

  close(): void {
    this.standIn.close();
    this.sandbox.close();
  }

  async #tryStart(launch: Launch, principal: string | undefined, open: Open): Promise<Session | StartError> {
    const { standIn } = this;
    standIn.answerWith(this.#startAnswers[0] as GenericAnswer, principal);
    const inner = { ...launch, env: standIn.environment(launch.env) };
    const confined = this.#confineWithNetwork?.(inner, (network) => standIn.prepare(network));
    try {
      const session = await open(confined ?? this.sandbox.confine(inner));
      this.startActions = [...session.takeStrayActions(), ...(standIn.loopback?.take() ?? [])];
      return session;
    } catch (error) {
      if (!(error instanceof StartError)) throw error;
      const observed = this.tap.read().flatMap((event) => (event.type === "effect" ? event.effect : []));
      this.startActions = [...observed, ...(standIn.loopback?.take() ?? [])];
      return error;
    }
  }

  /** Whether something was changed that makes another start worth its time. */
  async #adaptTo(outcome: Session | StartError): Promise<boolean> {
    const hasFailed = outcome instanceof StartError;
    // A launcher such as npx may turn out to run a program in another language.
    const needsLoopback = hasFailed
      ? this.startActions.length === 0 && NO_CONNECTION.test(outcome.message)
      : !outcome.hasNodeObserver;
    if (needsLoopback && (await this.#addLoopback())) return true;
    if (!hasFailed && outcome.listing.tools.length > 0) return false;
    if (hasFailed && this.standIn.loopback && this.standIn.ports.learnFromStart(outcome.message)) return true;
    const wasAnswered = this.startActions.some(({ status }) => status !== undefined);
    const isSlowToFail = hasFailed && !/\b(exited|ended)\b/.test(outcome.message);
    if (!wasAnswered || this.missingService || isSlowToFail || this.#startAnswers.length === 1) return false;
    this.#startAnswers.shift();
    return true;
  }

  async #addLoopback(): Promise<boolean> {
    if (this.#hasTriedLoopback) return false;
    this.#hasTriedLoopback = true;
    this.#confineWithNetwork = await this.sandbox.withNetwork();
    if (this.#confineWithNetwork) await this.standIn.addLoopback();
    return this.#confineWithNetwork !== undefined;
  }
}
