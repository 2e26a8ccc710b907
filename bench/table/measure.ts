// What the table's benchmarks share: taking turns, medians, and handing a row to the table.
import { appendFileSync } from 'node:fs';
import { inject } from 'vitest';
import type { Row } from './print';

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

/** The median of each contender. They take turns, starting one further each round, so that noise hits all alike. */
export async function interleaved<Name extends string>(
  contenders: Record<Name, () => Promise<number>>,
  { rounds, warmUp }: { rounds: number; warmUp: number },
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < warmUp + rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length]!;
      const value = await contenders[name]();
      if (round >= warmUp) samples.get(name)!.push(value);
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(samples.get(name)!)])) as Record<Name, number>;
}

export function addRow(row: Row): void {
  appendFileSync(inject('rowsFile'), `${JSON.stringify(row)}\n`);
}
