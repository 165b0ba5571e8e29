import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { root, scratch } from "../support/cli.js";
import { dryRunOf, NO_SANDBOX, node, noticeCodes } from "./support.js";

const [, plain] = node("plain.js");

function bundle(options) {
  const outfile = join(scratch(), options.format === "cjs" ? "server.cjs" : "server.mjs");
  buildSync({
    entryPoints: [plain],
    outfile,
    bundle: true,
    platform: "node",
    logLevel: "silent",
    ...options,
  });
  return outfile;
}

function project(files) {
  const folder = scratch(files);
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  return folder;
}

async function expectIntercepted(command, options) {
  const { run, handled, trace } = await dryRunOf(command, options);
  expect(run.tools[0].mode).toBe("dry-run");
  expect(trace("search:base").received).toBe('{"limit":20}');
  expect(handled).toEqual([]);
  return run;
}

async function expectSkipped(command, reason, options) {
  const { run, handled, code } = await dryRunOf(command, { ...options, env: NO_SANDBOX });
  expect(handled).toEqual([]);
  expect(run.tools[0].mode).toBe("skipped");
  expect(noticeCodes(run.tools[0])[0]).toBe(`not-held:${reason}`);
  expect(new Set(run.traces.map(({ outcome }) => outcome))).toEqual(new Set(["skipped"]));
  expect(code).toBe(3);
}

describe("a server that gets round the tool record is not intercepted", () => {
  test.each([
    ["replaced-dispatcher", "dispatcher-replaced"],
    ["wrapped-dispatcher", "dispatcher-replaced"],
    ["wrapped-registration", "method-overridden"],
    ["onmessage-after", "transport-wrapped"],
    ["onmessage-before", "transport-wrapped"],
    ["transport-decorator", "transport-wrapped"],
    ["stdin-listener", "transport-wrapped"],
    ["serve-stdio-wire", "transport-wrapped"],
    ["subclass-override", "method-overridden"],
    ["prototype-patch", "method-overridden"],
    ["subclass-registrar", "own-dispatcher"],
    ["acts-before-parsing", "own-dispatcher"],
    ["middleware", "middleware"],
  ])("%s", (trap, reason) => expectSkipped(node("traps.js", trap), reason));

  test.each(["onmessage-late", "middleware-late"])("%s, after the proof, stops the calls", async (trap) => {
    const samples = Array.from({ length: 2000 }, () => '{"tool":"search","arguments":{}}');
    const { run, handled, code } = await dryRunOf(node("traps.js", trap), { samples, env: NO_SANDBOX });
    expect(handled).toEqual([]);
    expect(run.traces.at(-1).outcome).toBe("skipped");
    expect(code).toBe(3);
  });
});

describe("the tap fails closed", () => {
  test("on mangled property names", () =>
    expectSkipped(
      [
        process.execPath,
        bundle({ format: "cjs", minify: true, mangleProps: /^_registeredTools$|^setToolRequestHandlers$/ }),
      ],
      "own-dispatcher",
    ));

  test("on a script that overwrites NODE_OPTIONS", () =>
    expectSkipped(
      ["/bin/sh", "-c", 'NODE_OPTIONS=--no-warnings exec "$0" "$1"', process.execPath, plain],
      "no-tap",
    ));

  test("on a scrubbed environment", () =>
    expectSkipped(
      ["/bin/sh", "-c", 'exec /usr/bin/env -i "MARKER=$MARKER" "$0" "$1"', process.execPath, plain],
      "no-tap",
    ));

  const permission = process.allowedNodeEnvironmentFlags.has("--permission")
    ? "--permission"
    : "--experimental-permission";

  test("under the permission model", () =>
    expectSkipped([process.execPath, permission, "--allow-fs-read=*", plain, "sdk2"], "no-tap"));

  test("where the permission model forbids reading the tap", () => {
    const file = bundle({ format: "cjs" });
    return expectSkipped([process.execPath, permission, `--allow-fs-read=${file}`, file], "no-tap");
  });
});

describe("the tap holds", () => {
  test.each(["updated-callback", "wrapped-register-tool", "task-tool", "fastmcp-hook"])("%s", (trap) =>
    expectIntercepted(node("traps.js", trap)),
  );

  test("a server that adds a tool late, and says that it was not checked", async () => {
    const run = await expectIntercepted(node("traps.js", "late-tool"));
    expect(run.notices).toMatchObject([{ code: "tools-added", facts: { tools: "late" } }]);
  });

  test.each([
    ["sdk1", { format: "cjs" }],
    ["sdk2", { format: "cjs", minify: true }],
    ["sdk1", { format: "esm", minify: true }],
    ["sdk2", { format: "esm" }],
  ])("a bundle of %s, %o", async (sdk, options) => {
    const run = await expectIntercepted([process.execPath, bundle(options), sdk]);
    expect(Object.values(run.layers[0].versions)).toContain("unknown");
  });

  test.each(["sdk1", "sdk2"])("the CommonJS build of %s", (sdk) => {
    const cwd = project({});
    buildSync({
      entryPoints: [plain],
      outfile: join(cwd, "server.cjs"),
      bundle: true,
      packages: "external",
      format: "cjs",
    });
    return expectIntercepted(["node", "server.cjs", sdk], { cwd });
  });

  test.each([[["npm", "start"]], [["npx", "--no", "tsx", "server.ts"]]])(
    "a server started by %j",
    (command) => {
      const cwd = project({
        "package.json": JSON.stringify({ type: "module", scripts: { start: "tsx server.ts sdk2" } }),
        "server.ts": `const file: string = ${JSON.stringify(plain)};\nawait import(file);`,
      });
      return expectIntercepted(command, { cwd });
    },
  );

  test("and keeps the user's own NODE_OPTIONS", () => {
    const cwd = scratch({
      "ready.cjs": "globalThis.ready = true;",
      "server.mjs": `if (globalThis.ready) await import(${JSON.stringify(plain)});`,
    });
    return expectIntercepted(["node", "server.mjs"], {
      cwd,
      env: { NODE_OPTIONS: `--require "${join(cwd, "ready.cjs")}"` },
    });
  });
});
