import { printableLines } from "../common/printable.js";

const CLEAR_LINE = "\r\x1b[K";

export function tell(message: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ""}${printableLines(message)}\n`);
}

/** Says nothing on a short run. A terminal gets one line that updates; a log, a line now and then. */
export function progressLine(): (done: number, total: number) => void {
  let due: number | undefined;
  let shown = false;
  return (done, total) => {
    due ??= performance.now() + 1500;
    if (done === total) due = undefined;
    if (done === total && shown) process.stderr.write(CLEAR_LINE);
    if (due === undefined || performance.now() < due) return;
    const line = `${done} of ${total} samples`;
    shown = process.stderr.isTTY;
    process.stderr.write(shown ? CLEAR_LINE + line : `${line}\n`);
    due = performance.now() + (shown ? 100 : 5000);
  };
}
