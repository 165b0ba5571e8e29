import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { findPackage } from "../../packages.js";
import type { Adapter } from "../adapter.js";

/** The Inspector is a command, so each sample is one run of it. */
export const inspector: Adapter = {
  hasModel: false,
  options: { arguments: "--tool-args-json" },
  async open({ folder, server }) {
    const found = findPackage("@modelcontextprotocol/inspector", folder);
    if (found?.program === undefined) throw new Error("the Inspector's package names no program");
    const start = [join(found.folder, found.program), "--cli", server.command, ...server.args];
    const run = (...args: string[]) =>
      promisify(execFile)(process.execPath, [...start, ...args], {
        maxBuffer: Number.POSITIVE_INFINITY,
      }).catch(({ stderr, message }) => Promise.reject(new Error(stderr || message)));
    return {
      list: async () => JSON.parse((await run("--method", "tools/list")).stdout).tools,
      call: ({ tool, text }) => run("--method", "tools/call", "--tool-name", tool, "--tool-args-json", text),
    };
  },
};
