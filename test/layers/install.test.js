import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { argproof, root, scratch } from "../support/cli.js";
import { FROM_FILES, project, samplesOf, truth } from "./support.js";

const newProject = () => project({ search: truth.tools.limit_optional }, samplesOf("search", '{"limit":5}'));

/** A registry of our own, with one version of one package, whose install script would leave a mark. */
const manifest = {
  name: "@modelcontextprotocol/client",
  version: "9.1.0",
  scripts: { install: "echo > ran" },
};
let registry;
let registryUrl;

beforeAll(async () => {
  const cwd = scratch({ "package/package.json": JSON.stringify(manifest) });
  execFileSync("tar", ["czf", "client.tgz", "package"], { cwd });
  registry = createServer((request, response) => {
    const versions = { [manifest.version]: { ...manifest, dist: { tarball: `${registryUrl}/client.tgz` } } };
    const listing = { name: manifest.name, "dist-tags": { latest: manifest.version }, versions };
    response.end(
      request.url.endsWith(".tgz") ? readFileSync(join(cwd, "client.tgz")) : JSON.stringify(listing),
    );
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  registryUrl = `http://127.0.0.1:${registry.address().port}`;
});
afterAll(() => registry.close());

function compareWith(cache, through, cwd = newProject()) {
  const env = {
    ARGPROOF_CACHE: cache,
    npm_config_registry: registryUrl,
    npm_config_cache: scratch(),
    NO_PROXY: "*",
  };
  return argproof(["compare", ...FROM_FILES, "--through", through, "--format", "json"], { cwd, env });
}

test("a tag is installed under its exact version, once, with no script run", async () => {
  const cache = scratch();
  const folder = join(cache, "sdk2@9.1.0");
  const first = await compareWith(cache, "sdk2@latest");
  expect(first.stderr).toContain(`Installing @modelcontextprotocol/client@9.1.0 into ${folder}`);
  expect(JSON.parse(first.stdout).layers[0].versions).toEqual({ "@modelcontextprotocol/client": "9.1.0" });
  expect(existsSync(join(folder, "node_modules", manifest.name, "ran"))).toBe(false);
  // The package is empty, so the host can't work: that is no pass.
  expect(first.code).toBe(3);
  expect((await compareWith(cache, "sdk2@9.1.0")).stderr).toContain(
    `Using @modelcontextprotocol/client@9.1.0 from`,
  );
  expect(readdirSync(cache)).toEqual(["sdk2@9.1.0"]);
});

test("a failed install names its cause, and leaves nothing in the cache", async () => {
  const cache = scratch();
  const { code, stderr } = await compareWith(cache, "sdk2@8.0.0");
  expect(stderr).toMatch(/Can't install @modelcontextprotocol\/client@8\.0\.0.*No matching version/s);
  expect(code).toBe(2);
  expect(readdirSync(cache)).toEqual([]);
});

test("the project's own version is used, and nothing is installed", async () => {
  const [cache, cwd] = [scratch(), newProject()];
  symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
  const { version } = JSON.parse(
    readFileSync(join(root, "node_modules/@modelcontextprotocol/sdk/package.json")),
  );
  const run = JSON.parse((await compareWith(cache, `sdk1,sdk1@${version}`, cwd)).stdout);
  expect(run.layers.map(({ versions }) => versions["@modelcontextprotocol/sdk"])).toEqual([version, version]);
  expect(run.traces.map(({ sent }) => sent)).toEqual(['{"limit":5}', '{"limit":5}']);
  expect(readdirSync(cache)).toEqual([]);
});
