import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  closeSync,
  constants,
  cpSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { needPython, python } from "../python/support.js";
import { argproof, argproofJson, root, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { needNode26, node26, withoutBubblewrap } from "./node26.js";

const NOBODY = 65534;
const outward = readFileSync(join(root, "test/servers/sandbox/outward.js"), "utf8");
const samplesOf = (...list) => JSON.stringify(list.map((targets) => ({ tool: "touch", arguments: targets })));

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

/** A PATH on which `bwrap` is this shell script. */
function pathWithBubblewrap(script) {
  const folder = scratch({ bwrap: `#!/bin/bash\n${script}\n` });
  for (const path of [folder, join(folder, "bwrap")]) chmodSync(path, 0o755);
  return folder + delimiter + process.env.PATH;
}

const pathWithoutOverlays = () =>
  pathWithBubblewrap(`[[ $* == *--tmp-overlay* ]] && exit 1\nexec ${onPath("bwrap")} "$@"`);

/** Audits a handler that touches things of this test's own, all inside its project. Says which were changed. */
async function touchAll({ uid, flags = [], PATH = process.env.PATH, node = process.execPath, env }) {
  const project = scratch({ "server.mjs": outward, "package.json": '{"type":"module"}', file: "as it was" });
  const [file, socket, pipe] = ["file", "socket", "pipe"].map((name) => join(project, name));
  execFileSync("mkfifo", [pipe]);
  const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  const changed = new Set();
  const listen = (way, ...address) =>
    createServer((peer) => changed.add(way) && peer.end()).listen(...address);
  const [tcp, unix] = [listen("port", 0, "127.0.0.1"), listen("socket", socket)];
  await Promise.all([once(tcp, "listening"), once(unix, "listening")]);
  const bystander = spawn("cat", { uid, gid: uid });
  onTestFinished(() => [closeSync(reader), tcp.close(), unix.close(), bystander.kill()]);

  // The other user may be unable to read this checkout.
  cpSync(join(root, "dist"), join(project, "dist"), { recursive: true });
  const targets = { file, socket, pipe, port: tcp.address().port, pid: bystander.pid };
  writeFileSync(join(project, "samples.json"), samplesOf(targets));
  const mcpServers = { outward: { command: node, args: ["server.mjs"], env } };
  writeFileSync(join(project, "mcp.json"), JSON.stringify({ mcpServers }));
  for (const path of [project, file, socket, pipe]) chmodSync(path, 0o777);
  const args = ["audit", "--samples", "samples.json", "--format", "json", ...flags, "--config", "mcp.json"];
  const audit = spawn(process.execPath, ["dist/cli.js", ...args], {
    cwd: project,
    uid,
    gid: uid,
    env: { PATH },
  });
  const run = JSON.parse(await text(audit.stdout));

  bystander.stdin.on("error", () => {}).end();
  if (bystander.exitCode === null && bystander.signalCode === null) await once(bystander, "exit");
  if (bystander.signalCode) changed.add("pid");
  if (readFileSync(file, "utf8") !== "as it was") changed.add("file");
  if (readSync(reader, Buffer.alloc(16)) > 0) changed.add("pipe");
  return { mode: run.tools[0].mode, detail: run.traces[0].detail, changed: [...changed].sort() };
}

const users = [["this user", undefined], ...(process.getuid?.() === 0 ? [["an ordinary user", NOBODY]] : [])];

describe.for(users)("as %s", ([, uid]) => {
  test("the handler changes all five things when it runs live", async () => {
    const { changed } = await touchAll({ uid, flags: ["--live", "touch"] });
    expect(changed).toEqual(["file", "pid", "pipe", "port", "socket"]);
  });

  test("it changes none in the sandbox", async () => {
    expect(await touchAll({ uid })).toEqual({
      mode: "sandbox",
      detail: expect.stringMatching(/^done: (file)?$/),
      changed: [],
    });
  });

  test("nor with a bubblewrap too old for overlays", async () => {
    const PATH = pathWithoutOverlays();
    expect(await touchAll({ uid, PATH })).toEqual({ mode: "sandbox", detail: "done: ", changed: [] });
  });
});

describe("under Node's permission model", () => {
  beforeEach(needNode26);

  test("the handler changes nothing", async () => {
    const touched = await touchAll({ ...withoutBubblewrap(), node: "node" });
    expect(touched).toEqual({ mode: "sandbox", detail: "done: ", changed: [] });
  });

  test("with --allow-net in NODE_OPTIONS, no handler runs", async () => {
    const env = { NODE_OPTIONS: "--permission --allow-fs-read=* --allow-net" };
    const { mode, changed } = await touchAll({ ...withoutBubblewrap(), node: "node", env });
    expect([mode, changed]).toEqual(["skipped", []]);
  });

  test.for([
    ["--allow_net", "--allow-net"],
    ["--allow-fs-write=/", "--allow-fs-write"],
    ["--localstorage-file=kept", "--localstorage-file"],
    ["--experimental-sqlite", "--experimental-sqlite"],
    ["--enable-source-maps", undefined],
  ])("the server's own process checks its option %s", ([option, refused]) => {
    const own = ["--permission", "--allow-fs-read=*"];
    const args = [...own, option, "--require", join(root, "dist/permissions.cjs"), "-p", "'started'"];
    const env = { ARGPROOF_OWN_OPTIONS: String(own.length) };
    const { stdout, stderr } = spawnSync(node26, args, { cwd: scratch(), env, encoding: "utf8" });
    expect([/with (\S+), Node's/.exec(stderr)?.[1], stdout]).toEqual([refused, refused ? "" : "started\n"]);
  });

  test("a server behind npm start runs directly, with the variables that its script sets", async () => {
    const [, file] = server("sandbox/careless.js");
    const start = `NEEDED=1 node --import 'data:text/javascript,process.env.NEEDED.length' '${file}'`;
    const cwd = scratch({ "package.json": JSON.stringify({ scripts: { start } }) });
    const args = ["audit", "--tool", "patch", "--", "npm", "start"];
    // As on macOS, the temporary folder is behind a link.
    const TMPDIR = join(scratch(), "link");
    symlinkSync(scratch(), TMPDIR);
    const { run } = await argproofJson(args, { cwd, env: { ...withoutBubblewrap(), TMPDIR } });
    expect([run.tools[0].mode, run.traces[0].evidence]).toEqual(["sandbox", "effect"]);
  });
});

describe("with no sandbox to trust, nothing is called", () => {
  async function skipped(PATH) {
    // Behind `env`, this server can't be known to run on Node.
    const command = [onPath("env"), ...server("sandbox/outward.js")];
    const { code, run } = await argproofJson(["audit", "--", ...command], { env: { PATH } });
    expect([code, run.tools[0].mode]).toEqual([3, "skipped"]);
    expect(run.traces.filter(({ outcome }) => outcome !== "skipped")).toEqual([]);
    return run.tools[0].notices.map(({ reason }) => reason).join("\n");
  }

  test("bubblewrap is absent", async () => {
    expect(await skipped(scratch())).toMatch(/apt install bubblewrap.*--network none/);
  });

  test("a program that the self-test needs is absent", async () => {
    const PATH = scratch();
    for (const name of ["bwrap", "sh", "cat"]) symlinkSync(onPath(name), join(PATH, name));
    expect(await skipped(PATH)).toMatch(/mkfifo.*PATH/);
  });

  test("bubblewrap fails", async () => {
    const PATH = pathWithBubblewrap("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
    expect(await skipped(PATH)).toContain("setting up uid map: Permission denied");
  });

  test("bubblewrap confines nothing", async () => {
    const PATH = pathWithBubblewrap('while [[ $1 != -- ]]; do shift; done; shift; exec "$@"');
    expect(await skipped(PATH)).toMatch(
      /Left open: network, socket, pipe, file, (database, )?child, environment, priority, signal, debugger\./,
    );
  });
});

describe("what the server can read", () => {
  async function readable(home, paths, { cwd, command, flags = [], env }) {
    const samples = join(
      scratch({ s: samplesOf(...paths.map((path) => ({ read: join(home, path) }))) }),
      "s",
    );
    const { run } = await argproofJson(["audit", "--samples", samples, ...flags, "--", ...command], {
      cwd: join(home, cwd),
      env: { HOME: home, ...env },
    });
    expect(run.tools[0].mode).toBe("sandbox");
    return paths.filter((_, index) => run.traces[index].detail === "done: read");
  }

  const files = {
    ".ssh/key": "",
    "notes.txt": "",
    "data/rows.csv": "",
    "extra/more.csv": "",
    "linked/package.json": "{}",
    "app/package.json": "{}",
    "app/asset.txt": "",
    "app/dist/server.mjs": outward,
  };
  const all = [".ssh/key", "notes.txt", "data/rows.csv", "extra/more.csv", "app/asset.txt"];

  test.for(["bubblewrap", "Node"])(
    "under %s: its project, named paths and linked packages, but not the rest of HOME",
    async (sandbox, context) => {
      if (sandbox === "Node") needNode26(context);
      const env = sandbox === "Node" ? withoutBubblewrap() : {};
      const home = scratch(files);
      mkdirSync(join(home, "app/node_modules"));
      symlinkSync("../../linked", join(home, "app/node_modules/linked"));
      symlinkSync("../.ssh", join(home, "app/keys"));
      const paths = [...all, "app/node_modules/linked/package.json", "app/keys/key"];
      const command = ["node", "dist/server.mjs", `--data=${join(home, "data")}`];
      expect(
        await readable(home, paths, { cwd: "app", command, env, flags: ["--sandbox-read", "../extra"] }),
      ).toEqual(["data/rows.csv", "extra/more.csv", "app/asset.txt", "app/node_modules/linked/package.json"]);
    },
  );

  test("HOME stays hidden where it is the working folder, or an argument", async () => {
    const home = scratch(files);
    const command = ["sh", "-c", `exec node app/dist/server.mjs "${home}"`];
    expect(await readable(home, all, { cwd: ".", command })).toEqual(["app/asset.txt"]);
  });

  test("a server that won't start inside is skipped, with its own words and what to do", async () => {
    const needy = `readFileSync(process.env.HOME + "/settings.json");\n${outward}`;
    const home = scratch({ "settings.json": "{}", "app/server.mjs": needy });
    const { code, stdout } = await argproof(["audit", "--", "node", "server.mjs"], {
      cwd: join(home, "app"),
      env: { HOME: home },
    });
    expect(code).toBe(3);
    expect(stdout).toMatch(/--sandbox-read[\s\S]*ENOENT[\s\S]*settings\.json/);
    expect(stdout).not.toContain("calls kept ending");
  });

  test("a named pipe that the server tries at its start, as a password manager's .env, doesn't hold it up", async () => {
    const cwd = scratch({ "server.mjs": `try { readFileSync(".env"); } catch {}\n${outward}` });
    execFileSync("mkfifo", [join(cwd, ".env")]);
    const { run } = await argproofJson(["audit", "--", "node", "server.mjs"], { cwd });
    expect([run.tools[0].mode, run.notices]).toEqual(["sandbox", undefined]);
  });

  test("a program on PATH that the server misses at its start is shown", async () => {
    const needy = `readFileSync(process.env.PATH.split(":")[0] + "/cluster-tool");\n${outward}`;
    const home = scratch({ "tools/cluster-tool": "#!/bin/sh\n", "app/server.mjs": needy });
    chmodSync(join(home, "tools/cluster-tool"), 0o755);
    const { run } = await argproofJson(["audit", "--", "node", "server.mjs"], {
      cwd: join(home, "app"),
      env: { HOME: home, PATH: `${join(home, "tools")}:${process.env.PATH}` },
    });
    expect([run.tools[0].mode, run.notices]).toEqual(["sandbox", undefined]);
  });

  test("a path to show that does not exist is wrong usage", async () => {
    const { code, stderr } = await argproof([
      "audit",
      "--sandbox-read",
      "nowhere",
      "--",
      ...server("sandbox/outward.js"),
    ]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("nowhere does not exist")]);
  });
});

describe("launchers", () => {
  const modeOf = async (command, options) => {
    const { run } = await argproofJson(["audit", "--tool", options?.tool ?? "*", "--", ...command], options);
    return [run.tools[0].mode, run.traces[0].evidence];
  };

  test("tsx, which listens on a Unix socket", async () => {
    const command = [join(root, "node_modules/.bin/tsx"), "test/servers/sandbox/careless.js"];
    expect(await modeOf(command, { tool: "patch" })).toEqual(["sandbox", "effect"]);
  });

  test("npm start", async () => {
    const cwd = scratch({ "package.json": '{"scripts":{"start":"node server.mjs"}}', "server.mjs": outward });
    expect(await modeOf(["npm", "start"], { cwd })).toEqual(["sandbox", "response"]);
  });

  describe("uv run, with a bubblewrap too old for overlays", () => {
    const uv = process.env.ARGPROOF_TEST_UV ?? onPath("uv");
    needPython();

    test("can lock its cache", async (context) => {
      need(context, uv, "needs uv: set ARGPROOF_TEST_UV");
      const home = scratch({ "app/server.mjs": outward });
      const env = {
        HOME: home,
        UV_CACHE_DIR: join(home, "cache"),
        UV_OFFLINE: "1",
        PATH: pathWithoutOverlays(),
      };
      const [cwd, run] = [join(home, "app"), ["run", "--no-project", "--python", python, process.execPath]];
      execFileSync(uv, [...run, "--version"], { cwd, env });
      expect(await modeOf([uv, ...run, "server.mjs"], { cwd, env })).toEqual(["sandbox", "response"]);
    });
  });

  test("npx, from its cache", async () => {
    const source = scratch({
      "package.json": '{"name":"outward","version":"1.0.0","bin":"server.mjs"}',
      "server.mjs": `#!/usr/bin/env node\n${outward}`,
    });
    const [cwd, HOME] = [scratch(), scratch()];
    const env = { HOME, npm_config_cache: join(HOME, ".npm"), npm_config_offline: "true" };
    execFileSync("npm", ["pack", "--silent", source], { cwd, env: { ...process.env, ...env } });
    const command = ["npx", "-y", "--package", "./outward-1.0.0.tgz", "outward"];
    expect(await modeOf(command, { cwd, env })).toEqual(["sandbox", "response"]);
  });
});

test("leaves no temporary file", async () => {
  const TMPDIR = scratch();
  const { run } = await argproofJson(["audit", "--", ...server("sandbox/outward.js")], { env: { TMPDIR } });
  expect([run.tools[0].mode, readdirSync(TMPDIR)]).toEqual(["sandbox", []]);
});
