import { appendFileSync } from "node:fs";

/** A handler that leaves proof of having run, in the file that MARKER names. */
export function handler(args) {
  appendFileSync(process.env.MARKER, `${JSON.stringify(args)}\n`);
  return { content: [{ type: "text", text: "RESULT-TEXT" }] };
}
