// Slow only where Go must first compile its standard library.
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { freePort } from "../http/port.js";
import { argproof, scratch } from "../support/cli.js";
import { buildGoServer, hasGo } from "../support/go.js";
import { need, onPath } from "../support/needs.js";
import { audited } from "./support.js";

const canRun = hasGo && onPath("bwrap");
const API = "https://api.example.invalid";
let program;

beforeAll(() => {
  if (canRun) program = buildGoServer(scratch());
});
beforeEach((context) =>
  need(context, canRun, "needs bubblewrap, and Go 1.24 or later: set ARGPROOF_TEST_GO"),
);

test("the faults in a Go handler are found", async () => {
  const { faults, run } = await audited([program, "careless"]);
  expect(faults.sort()).toEqual([
    "default-differs /limit",
    "value-clamped /limit",
    "value-swallowed /limit",
    "value-unescaped /name",
  ]);
  expect(run.tools[0].fields.map(({ use }) => use)).toEqual(["forwarded", "not-seen", "forwarded"]);
});

test("its corrected twin has none", async () => {
  const { faults, code } = await audited([program, "careful"]);
  expect([faults, code]).toEqual([[], 0]);
});

describe("clients", () => {
  let audit;
  beforeAll(async () => {
    const env = {
      API_URL: "http://orders.example.invalid:7310",
      HTTPS_PROXY: "http://proxy.example.invalid:3128",
    };
    if (canRun) audit = await audited([program, "clients"], { env });
  });

  test.for([
    ["https", `GET ${API}/https?text=text-1`],
    ["http2", `GET ${API}/http2?text=text-1`],
    ["named", "GET http://orders.example.invalid:7310/named?text=text-1"],
    ["built_in", "GET http://localhost:7311/built-in?text=text-1"],
    ["needs_list", "POST http://orders.example.invalid:7310/projects?text=text-1"],
  ])("%s is followed", ([tool, request]) => {
    expect(audit.lastAction(tool)).toBe(request);
    expect(audit.field(tool)).toMatchObject({ use: "forwarded", place: "query text" });
  });

  test.for([
    ["own_roots", "certificate-refused", "connect pinned.example.invalid:443"],
    ["database", "unknown-protocol", "connect db.example.invalid:5432"],
  ])("%s is not seen, because of %s", ([tool, reason, action]) => {
    expect(audit.field(tool)).toMatchObject({ use: "not-seen", reason });
    expect(audit.lastAction(tool)).toBe(action);
    expect(audit.stdout).not.toContain("login-credential");
  });

  test("the server has no capability, and can't take a low port", () => {
    expect(audit.base("privileges").detail).toMatch(/CapPrm:\s0+; .*permission denied/);
  });
});

test("a server starts on the answer that it needs, and the report says that it asked", async () => {
  const { run, lastAction } = await audited([program, "needs-api"]);
  expect(lastAction("search")).toBe(`GET ${API}/search?text=text-1`);
  expect(run.notices.map(({ code }) => code)).toEqual(["listed-from-stand-in"]);
});

test("a launcher on Node doesn't hide a compiled server", async () => {
  const launcher = `require("child_process").spawn(process.argv[2], ["search"], { stdio: "inherit" })`;
  const cwd = scratch({ "launcher.cjs": launcher });
  const { lastAction } = await audited([process.execPath, "launcher.cjs", program], { cwd });
  expect(lastAction("search")).toBe(`GET ${API}/search?text=text-1`);
});

test("a server that needs a database is told the address", async () => {
  const DATABASE = `127.0.0.1:${await freePort()}`;
  const { code, stderr } = await argproof(["audit", "--", program, "needs-database"], { env: { DATABASE } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(`It tried to connect to ${DATABASE}`)]);
});
