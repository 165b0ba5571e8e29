// How the cost of following fields grows: one tool with 400 fields, against one with 100.
import { cli, command, interleave, root } from "../measure.js";

const ROUNDS = 3;
const audit = (fields) =>
  command([...cli, "audit", "--", process.execPath, `${root}/test/servers/uses/wide.js`, String(fields)]);

export default async function* uses() {
  const { wide, narrow } = await interleave({ wide: audit(400), narrow: audit(100) }, ROUNDS);
  yield {
    what: "following 400 fields in the sandbox, over 100",
    ratio: wide / narrow,
    atMost: 4,
    detail: `${wide.toFixed(0)} ms, ${narrow.toFixed(0)} ms`,
  };
}
