import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { dryRunOf, node } from "./support.js";

const truth = JSON.parse(readFileSync(new URL("../truth/servers.json", import.meta.url), "utf8"));
const setups = truth.servers.filter(({ id }) => !/^py-|-low/.test(id));
const samples = truth.samples.map(({ id, tool, argumentsText }) => {
  const member = argumentsText === null ? "" : `,"arguments":${argumentsText}`;
  return `{"id":"${id}","tool":"${tool}"${member}}`;
});
const REPLIES = { "is-error": "isError", "rpc-error": "rpc-error" };

test("there are 15 set-ups of 27 samples", () => {
  expect([setups.length, samples.length]).toEqual([15, 27]);
});

test.each(setups)("$id gives the recorded outcomes and values, and no handler runs", async (setup) => {
  const { run, handled, trace } = await dryRunOf(node("setups.js", setup.id), { samples });

  expect(handled).toEqual([]);
  expect(Object.fromEntries(run.tools.map(({ name, inputSchema }) => [name, inputSchema]))).toEqual(
    setup.advertised,
  );
  expect(run.tools.map(({ mode }) => mode)).toEqual(["dry-run", "dry-run"]);
  for (const { id, argumentsText } of truth.samples) {
    const { outcome, received, reply, sent } = trace(id);
    const recorded = setup.results[id];
    expect({ id, sent, outcome, reply, received: received && JSON.parse(received) }).toEqual({
      id,
      sent: argumentsText ?? undefined,
      outcome: recorded.outcome === "handled" ? "handled" : "rejected",
      reply: REPLIES[recorded.outcome],
      received: recorded.received,
    });
  }
  const { node: _, "@valibot/to-json-schema": __, ...libraries } = setup.versions;
  expect(run.layers).toMatchObject([{ id: "server", protocol: setup.protocolVersion, versions: libraries }]);
});

test("Ajv's options are recorded where the SDK validates with it", async () => {
  const { run } = await dryRunOf(node("setups.js", "server2-jsonschema-legacy"), { samples });
  expect(run.layers[0].options).toMatchObject({
    useDefaults: false,
    coerceTypes: false,
    removeAdditional: false,
  });
});

test("--protocol picks the stateless era on a server that has both", async () => {
  const { run, trace } = await dryRunOf(node("setups.js", "server2-zod-legacy"), {
    samples,
    flags: ["--protocol", "2026-07-28"],
  });
  expect(run.layers[0].protocol).toBe("2026-07-28");
  expect(trace("limit/empty").received).toBe('{"limit":20}');
});
