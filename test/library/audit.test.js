import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { argproofJson, root, scratch, server } from "../support/cli.js";

const versionOf = (name) =>
  JSON.parse(readFileSync(join(root, "node_modules", name, "package.json"))).version;

const serious = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== "note")
    .map(({ rule, tool, path }) => `${rule} ${tool}${path}`);

test("the audit finds gaps in the plain example, and none in the library's", async () => {
  const [plain, library] = await Promise.all(
    ["plain-sdk", "library"].map((name) =>
      argproofJson(["audit", "--dry-run", "--", process.execPath, `examples/${name}.js`]),
    ),
  );
  expect(serious(plain.run)).toEqual(
    expect.arrayContaining(["key-dropped create_event/allDay", "default-required limit/limit"]),
  );
  expect(serious(library.run)).toEqual([]);
  expect(library.run.tools.map(({ mode }) => mode)).toEqual(["dry-run", "dry-run"]);
  expect(library.code).toBe(0);
});

test.each(["1.x McpServer", "1.x Server", "2.x McpServer", "2.x Server"])(
  "on %s a library tool is a dry run, and each step is seen",
  async (kind) => {
    const canary = join(scratch(), "ran");
    const { run } = await argproofJson([
      "audit",
      "--dry-run",
      "--",
      ...server("library/any-class.js", kind, canary),
    ]);
    expect(run.tools).toMatchObject([
      { mode: "dry-run", stack: { framework: "argproof" }, policy: { onNull: "missing" } },
    ]);
    expect(run.layers[0].versions.zod).toBe(versionOf("zod"));
    expect(existsSync(canary)).toBe(false);
    expect(serious(run)).toEqual([]);

    const traceOf = (made) => run.traces.find((trace) => trace.made === made);
    expect(traceOf('{"limit":null}')).toMatchObject({
      outcome: "handled",
      evidence: "handler",
      received: expect.stringMatching(/^{"limit":20,"requestId":"[\da-f-]{36}"}$/),
      steps: [
        { stage: "corrected" },
        { stage: "validated", verdict: "passed" },
        { stage: "authorized", verdict: "passed" },
      ],
      changes: [
        { path: "/limit", cause: "onNull" },
        { path: "/requestId", cause: "onMissing" },
      ],
    });
    expect(traceOf('{"limit":51}').outcome).toBe("rejected");
    expect(traceOf('{"limit":50}').outcome).toBe("refused");
  },
);

test("an audit names the version of each schema library, and none for a tool that has none", async () => {
  const versionsOf = async (...kinds) =>
    (await argproofJson(["audit", "--dry-run", "--", ...server("library/declared-with.js", ...kinds)])).run
      .layers[0].versions;
  expect(await versionsOf("shape", "valibot")).toMatchObject({
    zod: versionOf("zod"),
    valibot: versionOf("valibot"),
  });
  expect(Object.keys(await versionsOf("nothing")).sort()).toEqual(["@modelcontextprotocol/server", "node"]);
});
