import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { argproofJson, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

/** A listener that answers as the observer does, and a way to audit the server that calls it. */
async function listening() {
  const requests = [];
  const listener = createServer(async (request, response) => {
    requests.push(`${request.method} http://${request.headers.host}${request.url} ${await text(request)}`);
    response.end("{}");
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => listener.close());
  const command = server("sandbox/clients.js", `http://127.0.0.1:${listener.address().port}/`);
  return { requests, audit: (...flags) => argproofJson(["audit", ...flags, "--", ...command]) };
}

test.for(["fetch", "chunked"])(
  "%s: the recorded requests are those that a real listener gets",
  async (tool) => {
    const { requests, audit } = await listening();
    const { run: confined } = await audit("--tool", tool);
    expect(requests).toEqual([]);
    const { run: live } = await audit("--tool", tool, "--live-generated", tool);

    const recorded = confined.traces.flatMap(({ effects = [] }) =>
      effects.map(({ target, body = "" }) => `${target} ${body}`),
    );
    expect(requests.length).toBeGreaterThan(10);
    expect(recorded).toEqual(requests);
    expect(confined.traces.map(({ detail }) => detail)).toEqual(live.traces.map(({ detail }) => detail));
  },
);

test("another protocol is refused, proves nothing, and keeps no login", async () => {
  const { code, run, stdout } = await (await listening()).audit("--tool", "database");
  expect([code, run.tools[0].inconclusive]).toEqual([3, true]);
  expect(run.traces[0]).toMatchObject({ outcome: "error", detail: expect.stringContaining("ECONNREFUSED") });
  expect(stdout).not.toContain("login-credential");
});

test("a server that a sample ends is started again, in the sandbox", async () => {
  const { run } = await (await listening()).audit("--tool", "exits");
  const unanswered = run.traces.filter(({ reply }) => reply === undefined);
  expect(unanswered.map(({ sample, outcome }) => [sample, outcome])).toEqual([
    ["exits/text:null", "crashed"],
  ]);
});
