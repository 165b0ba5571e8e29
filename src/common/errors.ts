/** Wrong usage, a bad input file or a server that won't start. The message is all the user sees; exit 2. */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** "no space left on device", from a system error that reads "ENOSPC: no space left on device, write". */
export function systemCause(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: ([^,]*),.*/s, "$1");
}
