// Whole processes, start to exit. The bare client's server runs unconfined, and posts to a listener of this process.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { server as mcpServer, mixedSamples, SIX, samplesFile, scratchPath, script } from "../audit/inputs.js";
import { cli, command, interleave } from "../measure.js";

async function times(samples, rounds, ...args) {
  const [file, server] = [samplesFile(samples), [...script("sandbox/server.js"), ...args]];
  const audit = (...flags) =>
    command([...cli, "audit", "--samples", file, ...flags, "--", ...server], { exits: [0] });
  await audit("--out", scratchPath("run.json"))();
  const { traces } = JSON.parse(readFileSync(scratchPath("run.json"), "utf8"));
  const seen = traces.filter(({ evidence }) => evidence === "validator").length;
  if (seen !== samples.length) throw new Error(`The sandbox saw ${seen} of ${samples.length} samples.`);
  const bare = command([...script("bare-client.js"), file, ...server], { exits: [0] });
  const result = await interleave({ bare, sandbox: audit() }, rounds);
  return {
    ...result,
    ratio: result.sandbox / result.bare,
    detail: `${Math.round(result.sandbox)} ms, bare ${Math.round(result.bare)} ms`,
  };
}

/** An McpServer's samples are sent twice: to the handler's entry, and through the handler. */
async function* defaultAudit() {
  for (const [samples, rounds, atMost] of [
    [SIX, 15, 1.8],
    [mixedSamples(20_000), 5, 2.5],
  ]) {
    const [file, target] = [samplesFile(samples), mcpServer("sdk1")];
    const bare = command([...script("bare-client.js"), file, ...target], { exits: [0] });
    const audit = command([...cli, "audit", "--samples", file, "--", ...target], { exits: [0] });
    const result = await interleave({ bare, audit }, rounds);
    yield {
      what: `default audit of an McpServer, ${samples.length} samples: time / bare time`,
      ratio: result.audit / result.bare,
      atMost,
      detail: `${Math.round(result.audit)} ms, bare ${Math.round(result.bare)} ms`,
    };
  }
}

export default async function* sandbox() {
  yield* defaultAudit();

  const small = await times(SIX, 9);
  yield { ...small, what: "start-up, on six samples: sandboxed time / bare time" };

  const large = await times(mixedSamples(20_000), 5);
  yield { ...large, what: "20,000 samples, start-up included: sandboxed time / bare time" };
  const ratio = (large.sandbox - small.sandbox) / (large.bare - small.bare);
  yield { what: "20,000 samples, start-up apart: sandboxed time / bare time", ratio, atMost: 2 };

  const api = createServer((request, response) => request.resume().on("end", () => response.end("{}")));
  await once(api.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  try {
    const posting = await times(mixedSamples(20_000), 3, `http://127.0.0.1:${api.address().port}/`);
    yield { ...posting, what: "20,000 samples that post, start-up included: sandboxed / bare", atMost: 2 };
  } finally {
    api.close();
  }
}
