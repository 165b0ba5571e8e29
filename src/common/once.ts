/** `Map.prototype.getOrInsertComputed`, which Node 20 lacks. */
export function getOrCompute<Key, Value>(
  map: Pick<Map<Key, Value>, "has" | "get"> & { set(key: Key, value: Value): unknown },
  key: Key,
  compute: (key: Key) => Value,
): Value {
  if (!map.has(key)) map.set(key, compute(key));
  return map.get(key) as Value;
}

/** Remembers the result for each object, since several rules, or every tool of a list, ask for the same. */
export function oncePer<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const known = new WeakMap<Key, Result>();
  return (key) => getOrCompute(known, key, compute);
}
