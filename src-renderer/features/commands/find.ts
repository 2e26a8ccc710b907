import type { Command } from '../../entities/window/commands';

const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Those that hold every word of the query. A match in the label comes first, the sooner in it the better. */
export function findCommands(all: Command[], query: string): Command[] {
  const wanted = folded(query).trim().split(/\s+/);
  function rank({ label }: Command): number {
    const text = folded(label);
    if (text === wanted.join(' ')) return 0;
    if (text.startsWith(wanted.join(' '))) return 1;
    return wanted.every((word) => text.includes(word)) ? 2 : 3;
  }
  return all
    .filter(({ label, group, words = '' }) => {
      const text = folded(`${label} ${group} ${words}`);
      return wanted.every((word) => text.includes(word));
    })
    .toSorted((a, b) => rank(a) - rank(b));
}
