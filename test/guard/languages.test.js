import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needPython, python } from "../python/support.js";
import { root, scratch } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { host, SDKS } from "./support.js";

const source = (file) => join(root, "test/servers/guard", file);

async function expectGuarded(command) {
  for (const sdk of SDKS) {
    const { call } = await host(sdk, ["guard", "--", ...command]);
    expect(await call("purge", { id: "a", dry_run: true })).toContain(
      '/dry_run: is not a known key. Did you mean "dryRun"?',
    );
    expect(await call("purge", { id: "a", dryRun: true })).toBe("a true");
  }
}

describe("through both official clients, a misspelled key is rejected with its nearest name", () => {
  describe("in Python", () => {
    needPython();
    test("by FastMCP", () => expectGuarded([python, source("lax.py")]));
  });

  test("in Go", async (context) => {
    const go = process.env.ARGPROOF_TEST_GO ?? onPath("go");
    need(context, go, "needs Go: put it on the PATH, or set ARGPROOF_TEST_GO");
    const program = join(scratch(), "lax");
    execFileSync(go, ["build", "-o", program, source("lax.go")], {
      env: { ...process.env, CGO_ENABLED: "0" },
    });
    await expectGuarded([program]);
  });
});
