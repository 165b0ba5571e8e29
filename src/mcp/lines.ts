/** Longer than any message that a real client accepts. */
export const MAX_LINE_LENGTH = 64 * 1024 * 1024;

/** Cuts text into lines, however it is chunked. A line past the limit is dropped, with one call of `onOverflow`. */
export function lineSplitter(
  onLine: (line: string) => void,
  onOverflow: () => void = () => {},
  maxLength = MAX_LINE_LENGTH,
): (chunk: string) => void {
  let unfinished: string | undefined = "";
  const extend = (piece: string) => {
    if (unfinished === undefined) return;
    unfinished += piece;
    if (unfinished.length <= maxLength) return;
    unfinished = undefined;
    onOverflow();
  };
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      extend(chunk.slice(start, end));
      const line = unfinished;
      unfinished = "";
      start = end + 1;
      if (line !== undefined) onLine(line);
    }
    extend(chunk.slice(start));
  };
}
