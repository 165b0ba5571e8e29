import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const go = process.env.ARGPROOF_TEST_GO ?? "go";

export const hasGo = spawnSync(go, ["version"]).status === 0;

/** Compiles test/servers/go into `folder`, and gives the program's path. */
export function buildGoServer(folder) {
  const program = join(folder, "server");
  const cwd = fileURLToPath(new URL("../servers/go", import.meta.url));
  execFileSync(go, ["build", "-buildvcs=false", "-o", program], {
    cwd,
    env: { ...process.env, CGO_ENABLED: "0" },
  });
  return program;
}
