/** Whether a JSON value is an object, and no list. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is an object, and else an empty one. */
export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** Unlike `Omit`, it keeps the named fields of an object that may also have any others. */
type Without<Whole, Key> = { [Kept in keyof Whole as Kept extends Key ? never : Kept]: Whole[Kept] };

export function omit<Whole extends object, Key extends keyof Whole>(
  whole: Whole,
  ...keys: Key[]
): Without<Whole, Key> {
  return Object.fromEntries(Object.entries(whole).filter(([key]) => !keys.includes(key as Key))) as never;
}
