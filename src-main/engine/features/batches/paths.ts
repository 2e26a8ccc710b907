// Where a batch's results may go.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, parse } from 'node:path';
import { fail } from '../../../domain/problem';
import { RESULT_FORMATS, type ResultFormat } from '../../../protocol/views/batch';
import { expandHome, realPath } from '../../teams/teams';

/** The same before and after the file is made. */
export function wholePath(given: string): string {
  const path = expandHome(given);
  if (!isAbsolute(path)) fail('bad_input', `Give the whole path of ${given}.`);
  return existsSync(path) || dirname(path) === path
    ? realPath(path)
    : join(wholePath(dirname(path)), basename(path));
}

export function formatOfResults(path: string): ResultFormat {
  const ending = extname(path).slice(1).toLowerCase();
  return (
    RESULT_FORMATS.find((format) => format === ending) ??
    fail('bad_input', `Results go to a .csv, .xlsx or .jsonl file, and ${basename(path)} is none.`)
  );
}

export function isSameFile(a: string, b: string): boolean {
  const [one, other] = [a, b].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return a === b || Boolean(one?.ino && one.ino === other?.ino && one.dev === other.dev);
}

/** Beside `path`, with `suffix` and `ending` after its name, and a number where that is taken. */
export function freePath(
  path: string,
  suffix: string,
  ending: string,
  isFree = (one: string) => !existsSync(one),
): string {
  const { dir, name } = parse(path);
  for (let count = 1; ; count++) {
    const one = join(dir, `${name}${suffix}${count > 1 ? `-${count}` : ''}.${ending}`);
    if (isFree(one)) return one;
  }
}
