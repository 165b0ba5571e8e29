// The recorder's worker thread: it turns the traffic that the proxy passed into lines of a recording.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { eachWithDeadline } from "../common/deadline.js";
import { messageOf } from "../common/errors.js";
import { VERSION } from "../common/version.js";
import type { Json } from "../json/value.js";
import { deidentify, type RecordedCall, UNLISTED } from "../privacy/deidentify.js";
import { withVerdict } from "../samples/make.js";
import { prepareSchema } from "../schema/prepare.js";
import type { Reference } from "../schema/reference.js";
import { serverTrace } from "../trace/server-trace.js";
import { type Call, Conversation } from "./conversation.js";
import type { TrafficBatch, WorkerSetup } from "./feed.js";
import { appendTo } from "./log-file.js";
import { lineOf, RECORDING } from "./recording-file.js";

const CALL_DEADLINE_MS = 1000;

const port = parentPort as MessagePort;
const { path, program } = workerData as WorkerSetup;
const date = new Date().toISOString();
const conversation = new Conversation();
const references = new Map<string, { inputSchema: Json; reference?: Reference }>();
let writtenSession = "";
let lastProblem = "";

function referenceFor(name: string, inputSchema: Json | undefined): Reference | undefined {
  if (inputSchema === undefined) return undefined;
  if (references.get(name)?.inputSchema !== inputSchema) {
    const { reference } = prepareSchema(inputSchema);
    references.set(name, { inputSchema, reference });
  }
  return references.get(name)?.reference;
}

/** With `judged` off, only the outcome is kept. */
function recordOf(call: Call, judged: boolean): RecordedCall {
  const { text, reply, events, inputSchema } = call;
  // A name is kept only once the server has shown that it is one of its own.
  const isKnown = inputSchema !== undefined || events.length > 0;
  const tool = isKnown ? String(call.name) : UNLISTED;
  const reference = judged ? referenceFor(tool, inputSchema) : undefined;
  const sample = withVerdict({ id: "", tool, text, origin: "recorded" }, reference);
  const observation = { sample, mode: "live", intercepted: false, reply, events } as const;
  const trace = serverTrace(observation, reference, conversation.layer);
  const recorded = deidentify(judged ? trace : { ...trace, changes: [] }, reference);
  if (!isKnown && conversation.schemas.size > 0) recorded.issues = [{ path: "", keyword: "tool" }];
  return recorded;
}

/** One call that can't be judged must not end a recording that runs for days. */
function fullestRecordOf(call: Call): RecordedCall {
  try {
    return recordOf(call, !call.isTooDeep);
  } catch {
    return recordOf(call, false);
  }
}

function write(records: RecordedCall[]): void {
  const { layer, server, schemas } = conversation;
  const tools = [...schemas.keys()].map(String);
  const session = lineOf({ type: "session", date, argproof: VERSION, program, ...server, layer, tools });
  if (records.length === 0 && session === writtenSession) return;
  const calls = records.map((record) => lineOf({ type: "call", ...record })).join("");
  try {
    appendTo(path, RECORDING, (isEmpty) => (isEmpty || session !== writtenSession ? session + calls : calls));
    [writtenSession, lastProblem] = [session, ""];
  } catch (error) {
    const problem = `Can't record to ${path}: ${messageOf(error)}.`;
    if (problem !== lastProblem) port.postMessage(problem);
    lastProblem = problem;
  }
}

port.on("message", (batch: TrafficBatch) => {
  const calls = conversation.follow(batch);
  const records = new Map<Call, RecordedCall>();
  eachWithDeadline(
    calls,
    () => CALL_DEADLINE_MS,
    (call) => records.set(call, fullestRecordOf(call)),
    (call) => records.set(call, recordOf(call, false)),
  );
  write([...records.values()]);
  port.postMessage(batch.host.length + batch.server.length);
  if (batch.unanswered) port.close();
});

// An unwritable file is best known at the start.
write([]);
