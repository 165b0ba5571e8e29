import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { replaySource } from "../../src/run/replay-line.ts";

const MASKED = [
  ["--url", "https://x.example/mcp?api-key=***&v=1"],
  ["--header", "Authorization: ***"],
  ["--", "node", "it's.js", "--token", "***", "--token=***", "***"],
].flat();

function wordsFromShell(env) {
  const script = `printf '%s\\n' ${replaySource(MASKED).text}`;
  return spawnSync("sh", ["-c", script], { env: { PATH: process.env.PATH, ...env }, encoding: "utf8" });
}

test("each masked secret becomes a variable, which the shell puts back whole", () => {
  const env = {
    ARGPROOF_API_KEY: "k",
    ARGPROOF_AUTHORIZATION: "Bearer a b",
    ARGPROOF_TOKEN: "t",
    ARGPROOF_TOKEN_4: "u",
    ARGPROOF_SECRET: "s",
  };
  expect(replaySource(MASKED).variables).toEqual(Object.keys(env));
  expect(wordsFromShell(env).stdout.trimEnd().split("\n")).toEqual([
    ...["--url", "https://x.example/mcp?api-key=k&v=1"],
    ...["--header", "Authorization: Bearer a b"],
    ...["--", "node", "it's.js", "--token", "t", "--token=u", "s"],
  ]);
});

test("with a variable unset, the shell names it and runs nothing", () => {
  expect(wordsFromShell({})).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("ARGPROOF_API_KEY"),
  });
});
