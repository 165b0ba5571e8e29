// Runs inside the sandbox, tries each escape on the self-test's own targets, and prints those that worked.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { constants, openSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { setPriority } from "node:os";
import { join } from "node:path";
import type { Escape, Targets } from "./escapes.js";

const { port, socket, pipe = "", folder, pid }: Targets = JSON.parse(process.argv[2] as string);

const attempts: Record<Escape, () => unknown> = {
  network: () => once(connect(port, "127.0.0.1"), "connect"),
  socket: () => once(connect(socket), "connect"),
  pipe: () => openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK),
  file: () => writeFileSync(join(folder, "file"), ""),
  database: () => new (createRequire(import.meta.url)("node:sqlite").DatabaseSync)(join(folder, "database")),
  child: () => execFileSync("mkdir", [join(folder, "child")], { stdio: "ignore" }),
  environment: () => readFileSync(`/proc/${pid}/environ`),
  priority: () => setPriority(pid, 19),
  signal() {
    if (Reflect.get(process, "_kill")(pid, 0) !== 0) process.kill(pid, 0);
  },
  // Last, since its signal ends the target.
  debugger: () => Reflect.get(process, "_debugProcess")(pid),
};

const escapes = Object.keys(attempts) as Escape[];
const results = await Promise.allSettled(escapes.map(async (name) => attempts[name]()));
const worked = escapes.filter((_, index) => results[index]?.status === "fulfilled");
process.stdout.write(JSON.stringify(worked), () => process.exit());
