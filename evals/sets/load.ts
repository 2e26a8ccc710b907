import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Item } from '../item';
import { HELD_OUT } from '../jobs/held-out';
import { TUNING } from '../jobs/tuning';
import { HELD_OUT_REPAIRS } from '../repairs/held-out';
import { repairItem } from '../repairs/repair';
import { TUNING_REPAIRS } from '../repairs/tuning';
import { bfclItem } from './bfcl';
import { gsm8kItem } from './gsm8k';
import { mbppItem } from './mbpp';
import { tableItems } from './tables';

export const SETS = ['jobs', 'repairs', 'tables', 'gsm8k', 'mbpp', 'bfcl'] as const;
export const HALVES = ['tuning', 'held-out'] as const;
export type SetName = (typeof SETS)[number];
export type Half = (typeof HALVES)[number];

const READERS = { gsm8k: gsm8kItem, mbpp: mbppItem, bfcl: bfclItem };

/** Of a public set's file in `tasks`, the first half is for tuning. */
export function loadItems(set: SetName, half: Half, tasks: string | undefined): Item[] {
  if (set === 'jobs') return half === 'tuning' ? TUNING : HELD_OUT;
  if (set === 'repairs') return (half === 'tuning' ? TUNING_REPAIRS : HELD_OUT_REPAIRS).map(repairItem);
  if (set === 'tables') return tableItems(half === 'held-out');
  if (!tasks) throw new Error(`Name the folder that holds ${set}.jsonl with --tasks.`);
  const lines = readFileSync(join(tasks, `${set}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  const middle = Math.floor(lines.length / 2);
  return (half === 'tuning' ? lines.slice(0, middle) : lines.slice(middle)).map((line) =>
    READERS[set](JSON.parse(line)),
  );
}
