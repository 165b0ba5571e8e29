import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../measure.js";

export const script = (name) => [process.execPath, join(root, "bench", name)];
export const server = (...args) => [...script("audit/server.js"), ...args.map(String)];

const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const scratchPath = (name) => join(folder, name);

export function scratchFile(name, text) {
  writeFileSync(scratchPath(name), text);
  return scratchPath(name);
}

export const SIX = [{}, { limit: null }, { limit: 0 }, { limit: 10 }, { limit: "10" }, { limit: "" }].map(
  (each) => ({
    tool: "limit",
    arguments: each,
  }),
);

/** Half are clean; the rest are quoted, null, out of range, or have an unknown key. */
export function mixedSamples(count) {
  return Array.from({ length: count }, (_, n) => {
    const event = { title: `Meeting ${n}`, date: "2027-01-02" };
    const mix = [
      event,
      { ...event, attendees: [`guest${n}@example.invalid`], allDay: true },
      { ...event, allDay: false },
      { ...event, all_day: true },
      { ...event, allDay: "false" },
      { ...event, attendees: null },
    ];
    return n % 8 < mix.length
      ? { tool: "create_event", arguments: mix[n % 8] }
      : { tool: "limit", arguments: { limit: n % 8 === 6 ? 1 + (n % 50) : 50 + n } };
  });
}

export const samplesFile = (samples) =>
  scratchFile(`${samples.length}.jsonl`, samples.map((sample) => JSON.stringify(sample)).join("\n"));
