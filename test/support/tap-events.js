import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import { expect } from "vitest";
import { tapEvent } from "../../src/tap/event-schema.js";

const { $defs } = JSON.parse(readFileSync(new URL("../../schemas/run.schema.json", import.meta.url), "utf8"));
const isEvent = new Ajv({ strict: false }).addSchema({ $defs }, "run.schema.json").compile(tapEvent);

/** Fails the test if one of `events` is not what src/tap/event-schema.ts defines. Returns them. */
export function checkedEvents(events) {
  expect(events.filter((event) => !isEvent(event))).toEqual([]);
  return events;
}
