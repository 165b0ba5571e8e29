#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError, messageOf } from "../common/errors.js";
import { VERSION } from "../common/version.js";
// A command's file declares its flags, and imports its work only when it runs, so that start-up stays short.
import { explainFullDisk } from "../files/full-disk.js";
import { EXIT_CODES } from "../run/verdict.js";
import { addAudit } from "./commands/audit.js";
import { addCompare } from "./commands/compare.js";
import { addDemo } from "./commands/demo.js";
import { addDiff } from "./commands/diff.js";
import { addExplain } from "./commands/explain.js";
import { addGuard } from "./commands/guard.js";
import { addInit } from "./commands/init.js";
import { addLint } from "./commands/lint.js";
import { addLogin } from "./commands/login.js";
import { addRecord } from "./commands/record.js";
import { addReplay } from "./commands/replay.js";
import { addReport } from "./commands/report.js";
import { refuseRepeats } from "./repeats.js";
import { tell } from "./stderr.js";

const program = new Command("argproof")
  .description("See what an MCP tool's handler really receives, and which layer changed it.")
  .version(VERSION)
  .exitOverride();

const commands = [
  addAudit,
  addLint,
  addCompare,
  addInit,
  addRecord,
  addGuard,
  addReplay,
  addReport,
  addDiff,
  addLogin,
  addExplain,
  addDemo,
];
for (const add of commands) add(program);
refuseRepeats(program);

try {
  await program.parseAsync();
} catch (thrown) {
  const error = explainFullDisk(thrown);
  if (error instanceof InputError) tell(`argproof: ${error.message}`);
  else if (!(error instanceof CommanderError)) {
    tell(`argproof: unexpected failure: ${messageOf(error)}\nSet ARGPROOF_DEBUG=1 to see where.`);
    if (process.env.ARGPROOF_DEBUG) console.error(error);
  }
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_CODES.badInput;
  // A failure may have left a server running, which would keep this process alive. Exiting ends that too.
  if (!(error instanceof CommanderError)) process.stderr.write("", () => process.exit());
}
