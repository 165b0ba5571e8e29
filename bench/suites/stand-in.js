// A Go server, one call at a time. The bare client's server runs unconfined, against a listener of this process.
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buildGoServer, hasGo } from "../../test/support/go.js";
import { samplesFile, scratchPath, script } from "../audit/inputs.js";
import { cli, command, interleave } from "../measure.js";

const [FEW, MANY] = [10, 10_000];

async function times(count, server, env) {
  const file = samplesFile(
    Array.from({ length: count }, (_, index) => ({ tool: "search", arguments: { text: `word ${index}` } })),
  );
  const audit = (...flags) =>
    command([...cli, "audit", "--samples", file, ...flags, "--", ...server], { env });
  await audit("--out", scratchPath("run.json"))();
  const { traces } = JSON.parse(readFileSync(scratchPath("run.json"), "utf8"));
  const seen = traces.filter(({ effects }) => effects?.length === 1).length;
  if (seen !== count) throw new Error(`The stand-in saw ${seen} of ${count} requests.`);
  const bare = command([...script("bare-client.js"), file, ...server], {
    exits: [0],
    env: { ...env, WINDOW: "1" },
  });
  return interleave({ bare, audit: audit() }, 5);
}

export default async function* standIn() {
  if (!hasGo) throw new Error("This suite needs Go 1.24 or later: set ARGPROOF_TEST_GO.");
  mkdirSync(scratchPath("go"));
  const server = [buildGoServer(scratchPath("go")), "search"];
  const api = createServer((request, response) => request.resume().on("end", () => response.end("{}")));
  await once(api.listen(0, "127.0.0.1"), "listening");
  try {
    const env = { ...process.env, API_URL: `http://127.0.0.1:${api.address().port}` };
    const [few, many] = [await times(FEW, server, env), await times(MANY, server, env)];
    const rate = (name) => (1000 * (MANY - FEW)) / (many[name] - few[name]);
    yield {
      what: "a Go server, one call at a time, start-up apart: audit's rate / bare client's",
      ratio: rate("audit") / rate("bare"),
      atLeast: 0.6,
      detail: `${Math.round(rate("audit"))} calls/s, bare ${Math.round(rate("bare"))}; start-up ${Math.round(few.audit)} ms`,
    };
  } finally {
    api.close();
  }
}
