// Runs inside the sandbox, tries each escape on the self-test's own targets, and prints those that worked.
import { once } from "node:events";
import { constants, openSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import type { Escape, Targets } from "./escapes.js";

const targets: Targets = JSON.parse(process.argv[2] as string);

const attempts: Record<Escape, () => unknown> = {
  network: () => once(connect(targets.network, "127.0.0.1"), "connect"),
  socket: () => once(connect(targets.socket), "connect"),
  pipe: () => openSync(targets.pipe, constants.O_WRONLY | constants.O_NONBLOCK),
  file: () => writeFileSync(targets.file, ""),
  signal: () => process.kill(targets.signal, 0),
};

const escapes = Object.keys(attempts) as Escape[];
const results = await Promise.allSettled(escapes.map(async (name) => attempts[name]()));
const worked = escapes.filter((_, index) => results[index]?.status === "fulfilled");
process.stdout.write(JSON.stringify(worked), () => process.exit());
