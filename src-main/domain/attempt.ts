/** What `work` gives, or undefined if it throws. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Gives `otherwise` for a text that is no JSON. */
export function parseJson(text: string, otherwise?: unknown): unknown {
  const value: unknown = attempt(() => JSON.parse(text));
  return value === undefined ? otherwise : value;
}
