// What a contract and its baseline add to an audit, and whether that grows with the job.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cli, command, interleave, root } from "../measure.js";

const ROUNDS = 5;
const server = [process.execPath, join(root, "test/servers/contract/plain.js")];
const policy = {
  onMissing: "default",
  onNull: "keep",
  onEmptyString: "keep",
  onQuoted: "keep",
  onUnknownKey: "reject",
};

export default async function* contract() {
  for (const copies of [0, 100, 1000]) {
    const cwd = mkdtempSync(join(tmpdir(), "argproof-bench-"));
    const audit = (...args) =>
      command([...cli, "audit", ...args], { cwd, env: { ...process.env, COPIES: copies }, exits: [0, 3] });
    try {
      writeFileSync(
        join(cwd, "argproof.yaml"),
        JSON.stringify({ version: 1, server: { command: server }, policy }),
      );
      await audit("--update-baseline")();
      const { held, plain } = await interleave({ held: audit(), plain: audit("--", ...server) }, ROUNDS);
      yield {
        what: `${copies + 1} tool${copies ? "s" : ""}: with a contract and baseline, over a plain audit`,
        ratio: held / plain,
        atMost: 1.5,
        detail: `${held.toFixed(0)} ms, ${plain.toFixed(0)} ms`,
      };
    } finally {
      rmSync(cwd, { recursive: true });
    }
  }
}
