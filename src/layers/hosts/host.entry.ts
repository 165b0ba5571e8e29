// A host's own process. It works through the job in its folder, and reports each sample as it goes.
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../common/errors.js";
import { shippedFile } from "../../files/shipped.js";
import { tryParseExact } from "../../json/text.js";
import { lineSplitter } from "../../mcp/lines.js";
import type { Passage } from "../passage.js";
import type { Adapter, AdapterContext, Host } from "./adapter.js";
import { ADAPTERS } from "./adapters/index.js";
import {
  type Job,
  type JobBatch,
  REPORT_MARK,
  type Report,
  TOOL_FILE,
  WIRE_FILE,
  type WireCall,
} from "./job.js";
import { type Script, startModel } from "./model.js";

const LONGEST_DETAIL = 500;

const [toolFile, wireFile] = [resolve(TOOL_FILE), resolve(WIRE_FILE)];
const job: Job = JSON.parse(process.argv[2] as string);

function report(message: Report): void {
  process.stdout.write(`\n${REPORT_MARK}${JSON.stringify(message)}\n`);
}

const brief = (text: string) =>
  text
    .replace(/\n\s+at .*/g, "")
    .trim()
    .slice(0, LONGEST_DETAIL);

async function loadAdapter(): Promise<Adapter> {
  if ("name" in job.adapter) return ADAPTERS[job.adapter.name];
  const { default: adapter } = await import(pathToFileURL(job.adapter.file).href);
  if (typeof adapter?.open !== "function") throw new Error("its default export has no open() method");
  const { packages = [] } = adapter;
  if (Array.isArray(packages) && packages.every((name) => typeof name === "string")) return adapter;
  throw new Error('its "packages" is not a list of names');
}

/** The first call that reached the server since the last look. */
function takeWireCall(): WireCall | undefined {
  const [line] = readFileSync(wireFile, "utf8").split("\n");
  if (!line) return undefined;
  truncateSync(wireFile);
  return JSON.parse(line);
}

function passageOf(script: Script, call: WireCall | undefined, thrown: string | undefined): Passage {
  const failed = (detail: string): Passage => ({ outcome: "error", detail });
  if (call?.tool === script.tool) return { outcome: "handled", output: call.argumentsText };
  if (call) return failed(`The host called another tool, ${call.tool}.`);
  if (thrown !== undefined) return failed(`The host threw: ${thrown}`);
  if (script.told !== undefined) return { outcome: "rejected", detail: brief(script.told) };
  if (script.offered)
    return { outcome: "rejected", detail: "The host dropped the call, and told the model nothing." };
  return failed(script.wasAsked ? "The host did not offer the tool to the model." : "The host made no call.");
}

async function work(adapter: Adapter): Promise<void> {
  const model = adapter.hasModel === false ? { url: "" } : await startModel();
  const from = pathToFileURL(join(job.folder, "package.json"));
  const context: AdapterContext = {
    server: { command: process.execPath, args: [shippedFile("mock-server.js"), process.cwd()] },
    model: { url: model.url, apiKey: "scripted" },
    load: (specifier) => import(import.meta.resolve(specifier, from)),
    folder: job.folder,
    options: job.options,
  };

  async function passText(host: Host, tool: string, text: string): Promise<Script> {
    const script: Script = { tool, text };
    if (adapter.jsonOnly && tryParseExact(text) === undefined) {
      const detail = "This host is handed a value, and this text is not JSON.";
      report({ type: "passage", passage: { outcome: "skipped", detail } });
      return script;
    }
    if ("script" in model) model.script = script;
    let thrown: string | undefined;
    try {
      await host.call({ tool, text });
    } catch (error) {
      thrown = brief(messageOf(error));
    }
    // A rejection that the host left unhandled ends the process now, on the sample that caused it.
    await setImmediate();
    const call = takeWireCall();
    report({ type: "passage", passage: passageOf(script, call, thrown), protocol: call?.protocol });
    return script;
  }

  // A built-in host accepts an empty list, so it can connect while the samples are being made.
  const isBuiltIn = "name" in job.adapter;
  let host = isBuiltIn ? await adapter.open(context).catch(() => undefined) : undefined;
  if (host) report({ type: "opened" });
  for (const { tool, listing, texts } of await batches) {
    writeFileSync(toolFile, listing);
    let shown: unknown;
    try {
      if (host?.list === undefined) {
        const previous = host;
        host = undefined;
        await previous?.close?.();
        host = await adapter.open(context);
        report({ type: "opened" });
      }
      shown = (await host.list?.())?.[0]?.inputSchema;
    } catch (error) {
      const detail = `The host could not load the tool: ${brief(messageOf(error))}`;
      for (const _ of texts) report({ type: "passage", passage: { outcome: "error", detail } });
      continue;
    }
    if (shown !== undefined) report({ type: "shown", tool, schema: JSON.stringify(shown) });
    for (const text of texts) {
      const { offered } = await passText(host, tool, text);
      if (offered === undefined || shown !== undefined) continue;
      shown = offered.parametersJsonSchema ?? offered.parameters ?? offered.input_schema ?? {};
      report({ type: "shown", tool, schema: JSON.stringify(shown) });
    }
  }
  // A built-in host needs no closing: nothing of it outlives this process.
  if (!isBuiltIn) await host?.close?.();
}

// argproof closes stdin when it no longer needs this process.
process.stdin.setEncoding("utf8").on("end", () => process.exit());
const batches = new Promise<JobBatch[]>((resolve) => {
  process.stdin.on(
    "data",
    lineSplitter((line) => resolve(JSON.parse(line)), undefined, Number.POSITIVE_INFINITY),
  );
});
for (const file of [toolFile, wireFile]) writeFileSync(file, "");

const adapter = await loadAdapter().catch((error) =>
  report({ type: "unusable", detail: brief(messageOf(error)) }),
);
if (adapter) {
  report({ type: "loaded", packages: adapter.packages ?? [], options: adapter.options });
  await work(adapter);
}
report({ type: "finished" });
