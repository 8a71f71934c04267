// Remembers the answers of a pure function of text, for hot paths on which the same few texts come again and again.

/** Callers share each answer, and must not change it. All are forgotten at once when `limit` is reached. */
export function memoized<Result>(work: (text: string) => Result, limit = 2048): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    const kept = known.get(text);
    if (kept !== undefined || known.has(text)) return kept as Result;
    const result = work(text);
    if (known.size >= limit) known.clear();
    known.set(text, result);
    return result;
  };
}
