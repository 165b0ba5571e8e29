import { execFileSync } from "node:child_process";
import { devNull } from "node:os";
import { expect, test } from "vitest";
import { needPython, python, tapFolder } from "./support.js";

needPython();

const SCRIPT = `
import asyncio
from argproof_tap.calls import Call
from argproof_tap.gate import _during
from argproof_tap.observer.timers import patch_asyncio

async def tell(delay):
    print(delay)

async def handler():
    await asyncio.sleep(60)
    await asyncio.create_task(asyncio.sleep(60))

asyncio.sleep = tell
patch_asyncio(asyncio)
asyncio.run(_during(Call(1, {}), handler))
`;

test("a handler's own sleep is cut shorter than another task's, which may be its deadline", () => {
  const env = { ARGPROOF_TAP_FILE: devNull, ARGPROOF_TAP_MODE: "sandbox" };
  const options = { cwd: tapFolder, env: { ...process.env, ...env }, encoding: "utf8" };
  expect(execFileSync(python, ["-B", "-c", SCRIPT], options)).toBe("0.01\n0.3\n");
});
