import { groupBy } from "../common/group.js";
import { tryParseExact } from "../json/text.js";
import type { Mode, Notice, Trace } from "../run/types.js";
import { type Call, Sender } from "../server/call-sender.js";
import type { Router } from "../server/modes.js";
import type { Server } from "../server/server.js";
import { withEffects } from "../trace/effects/read-effects.js";
import { type Observation, observe } from "../trace/server-trace.js";
import { notice } from "../wording/wording.js";
import { addNotice, relist, type Target } from "./tools.js";

/** The safe routes go first, so that nothing real has happened if the audit is stopped early. */
const ROUTE_ORDER: Mode[] = ["dry-run", "sandbox", "live"];

interface TracedCall extends Call {
  trace: Trace;
  target: Target;
  route: Mode;
  /** Kept in the sandbox only, where a call is read beside its siblings. */
  observation?: Observation;
}

export interface CallOptions {
  server: Server;
  targets: Map<string, Target>;
  routeOf: Router;
  /** Only note how each call would be sent. */
  plan?: boolean;
  onNotice(notice: Notice): void;
  onProgress?(done: number, total: number): void;
}

/** Sends each trace's sample to the server by its route, and fills in the trace. */
export async function callServer(traces: Trace[], options: CallOptions): Promise<void> {
  const calls: TracedCall[] = [];
  for (const trace of traces) {
    const target = options.targets.get(trace.tool) as Target;
    const route = options.routeOf(trace.tool, trace.origin);
    if ((route ?? "skipped") !== target.tool.mode) trace.mode = route ?? "skipped";
    if (
      !trace.valid &&
      trace.origin === "given" &&
      trace.made !== undefined &&
      tryParseExact(trace.made) === undefined
    ) {
      trace.detail = notice("not-json").reason;
    } else if (route && !options.plan) {
      calls.push({ tool: target.listed, text: trace.made, sample: trace.sample, trace, target, route });
    }
  }

  const total = calls.length;
  let done = 0;
  const onAnswer = () => options.onProgress?.(Math.min(++done, total - 1), total);
  for (const route of ROUTE_ORDER) {
    const byPrincipal = groupBy(
      calls.filter((call) => call.route === route),
      (call) => call.trace.principal,
    );
    for (const [principal, own] of byPrincipal) await sendBy(route, principal, own, options, onAnswer);
  }
  for (const noise of options.server.first.noise) options.onNotice(notice(`stdout-noise:${noise}`));
  options.onProgress?.(total, total);
}

async function sendBy(
  route: Mode,
  principal: string | undefined,
  calls: TracedCall[],
  options: CallOptions,
  onAnswer: () => void,
): Promise<void> {
  const { server, targets, onNotice } = options;
  const layer = server.layer();
  const sender = new Sender<TracedCall>({
    async session() {
      const session = await server.session(route, principal);
      if (route === "dry-run") await session.proveHolding();
      return session;
    },
    reset: () => server.reset(),
    maySend: (session, call) => route !== "dry-run" || session.whyNotHeld(call.tool.name) === undefined,
    onReply(call, reply, events) {
      const observation = { mode: route, reply, events };
      observe(call.trace, observation, call.target.reference, layer);
      if (route === "sandbox") call.observation = observation;
      if (call.trace.outcome === "skipped" || reply.type === "undelivered") {
        addNotice(call.target.tool, notice("calls-lost", { detail: call.trace.detail ?? "" }), {
          inconclusive: true,
        });
      }
      onAnswer();
    },
    onUnsent({ trace, target }, why) {
      const reason = notice(`unsent:${why}`);
      trace.detail = reason.reason;
      addNotice(target.tool, reason, { inconclusive: true });
    },
    onUnexplainedCrash(detail) {
      for (const { tool } of new Set(calls.map((call) => call.target))) {
        addNotice(tool, notice("unexplained-crash", { detail }), { inconclusive: true });
      }
    },
    onStartFailure: (detail) => onNotice(notice("restart-failed", { detail })),
    // A principal may rightly see other tools.
    relist: (session) =>
      principal === undefined ? relist(session, targets.values(), onNotice) : relist(session, []),
  });
  await (route === "live" ? sender.sendOnce(calls) : sender.sendPipelined(calls));
  if (route === "sandbox") readSandboxed(calls);
}

function readSandboxed(calls: TracedCall[]): void {
  const unseen = calls.filter(({ trace, observation }) => observation && trace.evidence === "response");
  for (const [target, ofTool] of groupBy(unseen, (call) => call.target)) {
    const confined = ofTool.map(({ trace, observation }) => ({ trace, ...(observation as Observation) }));
    const traces = withEffects(confined, target.reference);
    for (const [index, { trace }] of confined.entries()) Object.assign(trace, traces[index]);
  }
}
