/** What `work` gives, or undefined if it throws. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Undefined for a text that is no JSON. */
export const parseJson = (text: string): unknown => attempt(() => JSON.parse(text));
