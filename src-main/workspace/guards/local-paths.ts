// Matches files against a team's `local_only`, as people write such lists: a folder covers all that is in it, a bare
// name holds at any depth, and neither letter case nor the kind of slash matters.
import { isAbsolute, join, sep } from 'node:path';
import picomatch from 'picomatch';
import type { LocalPaths } from '../../protocol/team/skill';
import { isWithin, realPath, shownPath } from '../paths';

/** Takes an absolute path. */
export type Matcher = (path: string) => boolean;

const plain = (path: string): string => path.normalize().toLowerCase();

function within(folder: string, matches: (relative: string) => boolean): Matcher {
  return (path) => isWithin(plain(path), plain(folder)) && matches(shownPath(plain(path), plain(folder)));
}

function withAllInside(glob: string): (relative: string) => boolean {
  if (glob === '') return () => true;
  const matches = picomatch([plain(glob), `${plain(glob)}/**`], { dot: true, nonegate: true });
  return (relative) => matches(relative);
}

async function matchersOf(folder: string, typed: string): Promise<Matcher[]> {
  const slashed = typed.trim().replaceAll('\\', '/');
  const own = `${folder.replaceAll(sep, '/')}/`;
  const inside = isAbsolute(typed.trim()) && plain(`${slashed}/`).startsWith(plain(own));
  const glob = (inside ? slashed.slice(own.length) : slashed).replace(/^(\.?\/|\.$)+|\/+$/g, '');
  const { base, glob: rest } = picomatch.scan(glob);
  // A name such as "Pay (2026).xlsx" is meant as it stands, and any part of it may be a link.
  const literal = await realPath(join(folder, glob));
  return [
    within(
      await realPath(folder),
      withAllInside(/[^/]\/[^/]|^\.?\//.test(slashed) ? glob : glob && `**/${glob}`),
    ),
    within(await realPath(join(folder, base)), withAllInside(rest)),
    (path) =>
      isWithin(plain(path), plain(literal)) ||
      (!glob.includes('/') && plain(path).endsWith(sep + plain(glob))),
  ];
}

export async function matcherOf(rules: LocalPaths[]): Promise<Matcher> {
  const each = rules.flatMap(({ folder, globs }) =>
    globs.filter((glob) => glob.trim() !== '').map((glob) => matchersOf(folder, glob)),
  );
  const matchers = (await Promise.all(each)).flat();
  return (path) => matchers.some((matches) => matches(path));
}
