import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const cli = [process.execPath, `${root}dist/cli.js`];

/** The median milliseconds of each contender. They take turns, so that a busy machine slows them alike. */
export async function interleave(contenders, rounds) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const start = performance.now();
      await run();
      // The first round only warms the disk cache and the compiler.
      if (round > 0) times[name].push(performance.now() - start);
    }
  }
  const median = (values) => values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

/** A contender that runs a command from start to exit. Exit 1 and 3 are verdicts, not failures. */
export function command([program, ...args], { exits = [0, 1, 3], ...options } = {}) {
  return async () => {
    const child = spawn(program, args, { cwd: root, stdio: ["ignore", "ignore", "pipe"], ...options });
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    const [code] = await once(child, "close");
    if (!exits.includes(code)) throw new Error(`${args.join(" ")} exited with ${code}\n${stderr}`);
  };
}
