import { beforeEach, expect, test } from "vitest";
import { server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { audited, only } from "./support.js";

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

test("a handler is not blamed for looping, hanging or crashing on a made-up answer", async () => {
  const flags = only("pages_until_empty", "loops", "hangs_after_request", "crashes_on_answer");
  const { faults, base, lastAction } = await audited(server("sandbox/back-ends.js", "low-level"), { flags });
  expect(faults.filter((fault) => !fault.startsWith("key-dropped"))).toEqual([]);
  expect(lastAction("pages_until_empty")).toBe("PUT https://api.example.invalid/goal?text=text-1");
  expect(base("loops").notice.code).toBe("not-followed:timeout");
  expect(base("hangs_after_request").notice.code).toBe("not-followed:timeout");
  expect(base("crashes_on_answer").notice.code).toBe("not-followed:closed");
});
