import { expect, test } from "vitest";
import { Program } from "../../src/mcp/process.ts";

test("a Go panic is told by its message, and not by its stack", async () => {
  const frame = "main.run(0x1db9140, {0x12b9708?, 0x4?})\n\t/src/cmd/root.go:62 +0x865\n";
  const stderr = `panic: no\tconfig\n\ngoroutine 1 [running]:\n${frame.repeat(20)}`;
  const command = [process.execPath, "-e", "console.error(process.argv[1]); process.exitCode = 2", stderr];
  const program = new Program({ command, cwd: ".", env: {} });
  expect(await program.exitReport()).toBe("exited with code 2\npanic: no  config");
  await program.stop();
});
