/** The last in line for each file. */
const lines = new Map<string, Promise<unknown>>();

/** Runs `work` after all that this process has put in line for the file at this full path. */
export function inLine<T>(path: string, work: () => Promise<T>): Promise<T> {
  const turn = (lines.get(path) ?? Promise.resolve()).then(work, work);
  lines.set(path, turn);
  return turn.finally(() => lines.get(path) === turn && lines.delete(path));
}
