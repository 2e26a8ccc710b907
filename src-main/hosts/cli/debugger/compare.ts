import { fail } from '../../../domain/problem';
import { TOTALS, headOf, namesIn } from '../../../domain/words/comparison';
import { counted } from '../../../domain/words/figures';
import type { Api } from '../../../protocol/api';
import type { ComparedRun, Comparison, Item } from '../../../protocol/views/comparison';
import { indent, oneLine, print, printJson, printTable } from '../output';
import { plainChange, printDiffs, shownName } from '../runs/changes';
import { findRun } from '../runs/lookup';

const SIDES = ['a', 'b'] as const;
const DIFFERENCES = { added: 'only in B', modified: 'differs', deleted: 'only in A' };

function lineOf(item: Item, run: ComparedRun, width?: number): string {
  const marks = [item.failed && 'failed', item.by_hand && 'by hand'].filter(Boolean).join(', ');
  return oneLine(`${headOf(item, namesIn(run))}${marks && ` (${marks})`}: ${item.text}`, width);
}

function printRows({ a, b, rows, more }: Comparison): void {
  for (const row of rows) {
    if ('skipped' in row) {
      print(`  … ${row.skipped} the same`);
      continue;
    }
    const inset = '  '.repeat(row.depth);
    if (row.a) print(`${row.same ? ' ' : 'A'} ${inset}${lineOf(row.a, a)}`);
    if (row.b && !row.same) print(`B ${inset}${lineOf(row.b, b)}`);
  }
  if (more > 0) print(`And ${counted(more, 'more difference')}.`);
}

function printComparison(comparison: Comparison): void {
  const { a, b, changes, divergence, differences } = comparison;
  printTable([
    ['', `A ${a.run.run_id}`, `B ${b.run.run_id}`],
    ['Status', a.run.status, b.run.status],
    ...TOTALS.map(({ label, of }) => [label, of(a), of(b)]).filter(([, left, right]) => left || right),
  ]);
  if (changes.length > 0) print(`\nThe teams differ. ${changes.join('; ')}.`);
  if (divergence) {
    print(`\n${counted(differences, 'difference')}. The runs diverge here:`);
    for (const side of SIDES) {
      const item = divergence[side];
      const place = item
        ? `event ${item.seq}, ${lineOf(item, comparison[side], 300)}`
        : 'has nothing at this place.';
      print(`${side.toUpperCase()} ${place}`);
    }
    print('');
    printRows(comparison);
  } else print('\nThe runs have the same messages and skill calls.');
  for (const side of SIDES) {
    const { answer, error } = comparison[side].run;
    const text = answer ?? `None. ${error?.message ?? 'The run has not ended.'}`;
    print(`\nAnswer of ${side.toUpperCase()}:\n${indent(text)}`);
  }
}

/** A fork that is named alone is compared with the run that it came from. */
export async function compare(
  api: Api,
  first: string,
  second: string | undefined,
  { json, diff }: { json?: boolean; diff?: boolean },
): Promise<void> {
  const named = await findRun(api, first);
  const origin = (): string =>
    named.forked_from?.run_id ??
    fail('bad_input', `Run ${named.run_id} is not a fork, so name a second run.`);
  const runs =
    second === undefined
      ? { a: origin(), b: named.run_id }
      : { a: named.run_id, b: (await findRun(api, second)).run_id };
  const comparison = await api.call('run.compare', runs);
  const { files, note } = await api.call('changes.compare', runs);
  if (json) return printJson({ ...comparison, files: files.map(plainChange), files_note: note });
  printComparison(comparison);
  print(files.length > 0 ? '\nFiles that differ:' : `\n${note ?? 'The runs left the same files.'}`);
  if (diff) await printDiffs(api, files);
  else printTable(files.map(({ change, path }) => [`  ${DIFFERENCES[change]}`, shownName(path)]));
}
