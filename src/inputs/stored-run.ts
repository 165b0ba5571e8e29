import { Compile } from "typebox/schema";
import fleetSchema from "../../schemas/fleet.schema.json";
import runSchema from "../../schemas/run.schema.json";
import { attempt } from "../common/attempt.js";
import { InputError } from "../common/errors.js";
import { newerFormat } from "../files/formats.js";
import { parseJsonTree } from "../files/json.js";
import { readText } from "../files/read.js";
import { parseExact } from "../json/text.js";
import { isObject, isTooDeep, type Json, MAX_DEPTH } from "../json/value.js";
import type { Fleet } from "../run/fleet.js";
import { FORMAT_VERSION, type Run } from "../run/types.js";
import { receivedValue } from "../run/values.js";
import type { Schema } from "../schema/types.js";
import { compileValidator } from "../schema/validator.js";

/** The published schema refers to the run's. Here each run is checked by itself, for a clearer message. */
const FLEET_SCHEMA = { ...fleetSchema, $defs: { ...fleetSchema.$defs, Run: { type: "object" } } };

/** A run or a fleet that `--format json` wrote, checked against the published schema. */
export function readStored(path: string): Run | Fleet {
  const text = readText(path);
  const value = parse(path, text);
  const notRun = (why: string) => new InputError(`${path} is not an argproof run: ${why}.`);
  if (!isObject(value) || value.formatVersion === undefined) {
    throw notRun("it has no formatVersion. Make one with --out FILE.json");
  }
  const newer = newerFormat(value.formatVersion, FORMAT_VERSION);
  if (newer) throw new InputError(`${path}: ${newer}`);
  if (isTooDeep(value, 2 * MAX_DEPTH)) throw notRun("it is nested too deeply");
  const checker = (schema: object) => {
    const compiled = Compile(schema);
    return (part: unknown, at: string) => {
      if (compiled.Check(part)) return;
      const [issue] = compileValidator(schema as Schema).issues(part as Json);
      throw notRun(`${at + issue?.path || "the file"} ${issue?.message}`);
    };
  };
  if (value.kind === "fleet") checker(FLEET_SCHEMA)(value, "");
  const runs = runsIn(value as unknown as Run | Fleet);
  const checkRun = checker(runSchema);
  for (const [at, run] of runs) {
    checkRun(run, at);
    const unreadable = run.traces.findIndex(
      ({ received }) => received !== undefined && !isReadable(received),
    );
    if (unreadable >= 0) throw notRun(`${at}/traces/${unreadable}/received must be JSON text`);
  }
  // Traces store their numbers as text. Only a schema can need the slower, exact reading.
  const needsExact = runs.some(([, { tools, layers }]) => mayBeRounded([tools, layers] as unknown as Json));
  return (needsExact ? parseExact(text) : value) as unknown as Run | Fleet;
}

/** Each run, with the pointer to it. */
function runsIn(stored: Run | Fleet): [string, Run][] {
  if (stored.kind !== "fleet") return [["", stored]];
  return stored.servers.flatMap(({ run }, index) => (run ? [[`/servers/${index}/run`, run]] : []));
}

function parse(path: string, text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    if (/^\s*[^\s{/]/.test(text))
      throw new InputError(`${path} is not a run. Save one with --out FILE.json.`);
    // This throws with the line and column, unless the fault is a comment or a trailing comma.
    parseJsonTree(path, text);
    throw new InputError(`${path} is not valid JSON: a run may not have comments or trailing commas.`);
  }
}

function mayBeRounded(value: Json): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(mayBeRounded);
}

function isReadable(received: string): boolean {
  return attempt(() => !isTooDeep(receivedValue(received), 2 * MAX_DEPTH)) ?? false;
}
