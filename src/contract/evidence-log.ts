import { InputError } from "../common/errors.js";
import { having, listOf, mapOf, newerFormat, TEXT } from "../files/formats.js";
import { readText } from "../files/read.js";
import { tryParseExact } from "../json/text.js";
import { isObject } from "../json/value.js";
import { compileValidator } from "../schema/validator.js";
import { EVIDENCE_VERSION, type EvidenceRecord } from "../tool/evidence-record.js";

const SHAPE = having({
  formatVersion: { const: EVIDENCE_VERSION },
  id: TEXT,
  tool: TEXT,
  verdict: { enum: ["handled", "rejected", "refused", "error"] },
  reason: TEXT,
  changes: listOf(
    having(
      { path: TEXT, kind: { enum: ["filled", "converted", "replaced", "dropped"] }, cause: TEXT },
      { types: mapOf(TEXT) },
    ),
  ),
  issues: listOf(having({ path: TEXT, keyword: TEXT }, { type: TEXT })),
});

/** The library's records, one JSON line each, oldest first. A logger's own keys are ignored. */
export function readEvidence(path: string): EvidenceRecord[] {
  const validator = compileValidator(SHAPE);
  const records = readText(path)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      if (line.trim() === "") return [];
      const value = tryParseExact(line);
      if (value !== undefined && validator.accepts(value)) return value as unknown as EvidenceRecord;
      const place = `${path}:${index + 1}`;
      if (!isObject(value))
        throw new InputError(`${place}: not a JSON object. An evidence log has one on each line.`);
      const newer = newerFormat(value.formatVersion, EVIDENCE_VERSION);
      if (newer) throw new InputError(`${place}: ${newer}`);
      const [issue] = validator.issues(value);
      throw new InputError(`${place}: not an evidence record (${issue?.path} ${issue?.message}).`);
    });
  if (records.length === 0) throw new InputError(`${path} is empty.`);
  return records;
}
