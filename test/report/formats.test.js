import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { render } from "../../src/report/render.js";
import { finding, fullRun, HOSTILE, run, runFilledWith, tool } from "./runs.js";

const text = (given, format, options) =>
  [...render(given, format, { language: "en", failOn: "error", ...options })].join("");

describe("JSON", () => {
  test("reads back as the run, whatever text it holds", () => {
    const readsBack = (hostile) => {
      const given = runFilledWith(hostile);
      expect(JSON.parse(text(given, "json"))).toEqual(given);
    };
    fc.assert(fc.property(fc.string({ unit: "binary" }), readsBack), {
      seed: 1,
      numRuns: 50,
      examples: [[HOSTILE], ["\ud800"]],
    });
  });

  test("keeps a schema's large integers, and cuts one of 10,000 levels", () => {
    let deep = {};
    for (let level = 0; level < 10_000; level++) deep = { not: deep };
    const tools = [
      tool("big", { description: undefined, inputSchema: { maximum: 9223372036854775807n } }),
      tool("deep", { inputSchema: deep }),
    ];
    const json = text(run({ tools }), "json");
    expect(json).toContain('{"name":"big","mode":"dry-run","inputSchema":{"maximum":9223372036854775807}}');
    expect(json).toContain('{"not":{"$argproof":"too-deep"}}');
    expect(JSON.parse(json).tools).toHaveLength(2);
  });
});

describe("Markdown", () => {
  test("has the verdict, the acceptance table and each cause", () => {
    const markdown = text(fullRun(), "markdown");
    expect(markdown).toMatch(/^## argproof: Failed\n/);
    expect(markdown).toContain("| 2 Correction | **failed** | Reason 2. |");
    expect(markdown).toContain('- sent: `{"limit":0}`\n- received: `{"limit":20}`');
    expect(markdown).toContain("```sh\nargproof replay search/limit:zero -- node server.js\n```");
    expect(markdown).toContain("**Accepted:** An old host needs it");
  });

  test("fits a pull request's comment, and says that it was cut", () => {
    const findings = Array.from({ length: 3000 }, (_, index) =>
      finding({ variant: `v${index}`, message: "값".repeat(99) }),
    );
    const markdown = text({ ...fullRun(), findings }, "markdown");
    expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
    expect(markdown).toContain("| 6 Host or SDK swap |");
    expect(markdown).toContain("shortened to fit");
  });

  test("a server's text makes no markup, link or mention", () => {
    const markdown = text(runFilledWith(HOSTILE), "markdown");
    const outsideCode = markdown.replace(/\\.|(`+)[\s\S]*?(?<!`)\1(?!`)/g, "");
    expect(markdown).toContain("\\<img src=x");
    expect(outsideCode).not.toMatch(/<|\[|@all|`/);
  });
});

describe("JUnit", () => {
  test("fails what the exit code fails, and skips what was not checked", () => {
    const xml = text(fullRun(), "junit");
    expect(xml).toContain('<testsuites name="argproof" tests="10" failures="2" errors="0" skipped="3">');
    expect(xml).toContain(
      '<testcase classname="search" name="made-up /limit"><failure message="error: Something is off.">',
    );
    expect(xml).toContain(
      'name="wipe"><skipped message="skipped (no call was sent): No tap holds it. Use --live."/>',
    );
    expect(text(fullRun(), "junit", { failOn: "never" })).not.toContain("<failure");
  });

  test("a finding on no tool is kept", () => {
    expect(text(run({ findings: [finding()] }), "junit", { failOn: "warning" })).toContain(
      '<testsuite name="shop 1.0.0" tests="1" failures="1"',
    );
  });
});

describe("SARIF", () => {
  const sarif = (given) => JSON.parse(text(given, "sarif")).runs[0];

  test("each result has its rule and a place, and an accepted finding has none", () => {
    const {
      tool: { driver },
      results,
    } = sarif(fullRun());
    expect(driver.rules.map((rule) => rule.id)).toEqual(["made-up"]);
    expect(results).toMatchObject([
      {
        ruleId: "made-up",
        level: "error",
        locations: [
          {
            physicalLocation: { artifactLocation: { uri: "argproof.yaml" }, region: { startLine: 1 } },
            logicalLocations: [{ fullyQualifiedName: "search/limit" }],
          },
        ],
      },
    ]);
    expect(results[0].message.text).toContain('sent: {{"limit":0}}');
    expect(results[0].partialFingerprints).toBeUndefined();
  });

  test.each([
    [["--", "node", "--import=./hook.js", "./my dist/server.mjs"], "my%20dist/server.mjs"],
    [["--", "python", "/srv/app.py"], "file:///srv/app.py"],
    [["--tools", "tools.json"], "tools.json"],
    [["--url", "https://example.invalid/mcp.js"], "package.json"],
  ])("%j is placed at %s", (args, uri) => {
    const { results } = sarif(run({ source: { label: "", args }, findings: [finding()] }));
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(uri);
  });
});

test.each(["json", "markdown", "junit", "sarif"])("%s holds nothing that a terminal acts on", (format) => {
  const hostile = `${HOSTILE}\ud800`;
  expect(text(runFilledWith(hostile), format).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
});
