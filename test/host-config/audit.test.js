import { expect, test } from "vitest";
import { argproofJson, scratch, server } from "../support/cli.js";

test("a server is audited from a host's config, and its secrets stay out of the run", async () => {
  const [command, ...args] = server("http/server.js", "sdk1");
  const entry = { command, args: [...args, "", `--as=\${input:user}`], env: { API_KEY: "k3y-in-the-file" } };
  const cwd = scratch({ ".vscode/mcp.json": `// mine\n${JSON.stringify({ servers: { mine: entry } })}` });
  const env = { ARGPROOF_INPUT_USER: "typed-at-a-prompt" };
  const options = ["--config", ".vscode/mcp.json", "--tool", "limit"];
  const { run, stdout, stderr } = await argproofJson(["audit", "--dry-run", ...options], { cwd, env });
  expect(run.tools).toMatchObject([{ name: "limit", mode: "dry-run" }]);
  expect(stdout + stderr).not.toMatch(/k3y-in-the-file|typed-at-a-prompt/);
});
