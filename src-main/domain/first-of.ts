/** The first answer that any of `all` gives. */
export function firstOf<One, T>(all: One[], ask: (one: One) => T | undefined): T | undefined {
  for (const one of all) {
    const answer = ask(one);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
