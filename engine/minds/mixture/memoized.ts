const MOST_KEPT = 20_000;

/** Keeps what a function gave for the arguments that it has seen, up to a limit. Objects count by identity. */
export function memoized<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    let result = results.get(key);
    if (result !== undefined) return result;
    if (results.size >= MOST_KEPT) results.clear();
    results.set(key, (result = compute(key)));
    return result;
  };
}
