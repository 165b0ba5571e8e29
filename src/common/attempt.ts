/** What `step` returns, or undefined if it throws. */
export function attempt<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/** Tells how `run` ended before its caller hears of it, and gives the caller exactly what `run` gave. */
export function whenSettled(
  run: () => unknown,
  onResult: (result: unknown) => unknown,
  onError: (error: unknown) => unknown,
): unknown {
  const succeeded = (result: unknown) => void attempt(() => onResult(result));
  const failed = (error: unknown) => void attempt(() => onError(error));
  try {
    const result = run();
    if (result instanceof Promise) result.then(succeeded, failed);
    else succeeded(result);
    return result;
  } catch (error) {
    failed(error);
    throw error;
  }
}
