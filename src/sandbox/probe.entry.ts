// Runs inside the sandbox, tries each way out against the self-test's own targets, and prints the open ones.
import { once } from "node:events";
import { constants, openSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import type { Door, Targets } from "./doors.js";

const targets: Targets = JSON.parse(process.argv[2] as string);

const attempts: Record<Door, () => unknown> = {
  network: () => once(connect(targets.network, "127.0.0.1"), "connect"),
  socket: () => once(connect(targets.socket), "connect"),
  pipe: () => openSync(targets.pipe, constants.O_WRONLY | constants.O_NONBLOCK),
  file: () => writeFileSync(targets.file, ""),
  signal: () => process.kill(targets.signal, 0),
};

const doors = Object.keys(attempts) as Door[];
const results = await Promise.allSettled(doors.map(async (door) => attempts[door]()));
const open = doors.filter((_, index) => results[index]?.status === "fulfilled");
process.stdout.write(JSON.stringify(open), () => process.exit());
