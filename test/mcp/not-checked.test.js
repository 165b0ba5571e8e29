import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellLine } from "../../src/common/shell.ts";
import { startsContainer } from "../../src/server/container.ts";
import { argproofJson, scratch, server } from "../support/cli.js";

test.for(["lint", "audit"])("%s counts prompts and resource templates as not checked", async (command) => {
  const { run } = await argproofJson([command, "--", ...server("node/raw.js", "has-prompts")]);
  expect(run.notices).toContainEqual({
    code: "not-tools",
    facts: { prompts: "2", templates: "0" },
    reason: "Not checked: 2 prompts. argproof checks only tools.",
  });
});

test("a server in a container gets no call, and one notice that says how to audit it", async () => {
  const docker = join(scratch({ docker: `#!/bin/sh\nexec ${shellLine(server("node/raw.js"))}\n` }), "docker");
  chmodSync(docker, 0o755);
  const { run, code } = await argproofJson(["audit", "--", docker, "run", "-i", "--rm", "some/image"]);
  expect([code, run.tools]).toMatchObject([3, [{ mode: "skipped", notices: [{ code: "in-container" }] }]]);
});

test.for([
  ["podman run -i image", true],
  ["sudo /usr/bin/docker --context x compose run app", true],
  ["docker.exe exec -i app node s.js", true],
  ["npm run docker", false],
  ["node docker.js run", false],
])("%s starts a container: %s", ([line, expected]) => {
  expect(startsContainer(line.split(" "))).toBe(expected);
});
