import { expect } from "vitest";
import { sentValue } from "../../src/run/values.js";
import { generateSamples } from "../../src/samples/generate.js";
import { schemaFaults } from "../../src/schema/faults.js";
import { Reference } from "../../src/schema/reference.js";

export const object = (properties, required = [], more = {}) => ({
  type: "object",
  properties,
  required,
  ...more,
});

/** The samples of a tool named `t`, each with the reference verdict, formats included. */
export function generate(schema, example) {
  expect(schemaFaults(schema)).toEqual([]);
  const reference = new Reference(schema);
  const { samples, notices } = generateSamples("t", reference, example);
  return {
    samples,
    notices,
    codes: notices.map(({ code }) => code),
    texts: Object.fromEntries(samples.map(({ id, text }) => [id, text])),
    isValid: ({ text }) => reference.isFormatValid(sentValue(text)),
  };
}

/** For one optional field `f`: each id's last part, and the text of the value that it tries. */
export function variations(schema) {
  const { samples } = generate(object({ f: schema }));
  const own = samples.filter(({ path, scenario }) => path === "/f" && scenario !== "missing");
  return Object.fromEntries(
    own.map(({ id, text }) => [id.slice("t/f:".length), text.slice('{"f":'.length, -1)]),
  );
}

export const MEANT_VALID = /^(base|valid|true|false|enum-member|point-zero|at-.*)$/;
