// Finds lines by a regular expression. ripgrep first names the files that match, and each is then read as any file is.
// Only text that was let through is matched again, so nothing in a result tells what a withheld file holds.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { fail } from '../../domain/problem';
import { pathAsShown } from '../attached';
import type { Bounds } from '../bounds';
import { type Place, locate, noSuchFile } from '../names';
import { foldersAbove, isWithin } from '../paths';
import { NOT_ENTERED, type Reader, type TextFile } from '../reader';
import { ripgrep } from './ripgrep';

const MAX_MIB = 10;
const MARGIN_CHARS = 100;
const BATCH = { files: 64, chars: 4_000_000 };

export interface Query {
  pattern: string;
  path: string;
  most: number;
  /** Also the files that `.gitignore` names. */
  ignored?: boolean;
}

export interface Match {
  path: string;
  line: number;
  text: string;
}

/** A repository of the home folder, or one around the data folder, often ignores all that it does not name. */
function isInRepository({ root, dataFolder }: Bounds): boolean {
  const above = isWithin(root, dataFolder)
    ? []
    : foldersAbove(root).filter((one) => !isWithin(homedir(), one));
  return [root, ...above].some((folder) => existsSync(join(folder, '.git')));
}

/** The arguments that say which files are searched. */
function scopeOf(bounds: Bounds, start: Place, ignored = false): string[] {
  const { root, attachments = [] } = bounds;
  const isWhole = start.real === root;
  const ownRules = !isWhole && existsSync(join(root, '.gitignore')) ? ['--ignore-file=.gitignore'] : [];
  const rules = isInRepository(bounds) ? [] : ['--no-require-git', '--no-ignore-parent', ...ownRules];
  return [
    '--null',
    '--hidden',
    ...(ignored ? ['--no-ignore'] : rules),
    ...[...NOT_ENTERED].map((name) => `--glob=!${name}/`),
    '--',
    isWithin(start.real, root) ? relative(root, start.real) || '.' : start.real,
    ...(isWhole ? attachments.filter((folder) => existsSync(folder)) : []),
  ];
}

function excerptOf(line: string, column: number): string {
  const at = Buffer.from(line).toString('utf8', 0, column - 1).length;
  return line
    .slice(Math.max(0, at - MARGIN_CHARS), at + 2 * MARGIN_CHARS)
    .replace(/\p{Cs}/gu, '')
    .trim();
}

export class LineSearch {
  constructor(
    private readonly bounds: Bounds,
    private readonly reader: Reader,
    private readonly signal: AbortSignal,
  ) {}

  /** In the order of the paths, the ignored ones last. `withheld` are the local-only files that it would have covered, matching or not. */
  async find(query: Query): Promise<{ matches: Match[]; more: boolean; withheld: string[] }> {
    const { pattern, most } = query;
    if (pattern.includes('\0')) fail('invalid_call', 'A pattern cannot hold a NUL.');
    const start = await locate(this.bounds, query.path, 'read');
    const stats = await stat(start.real).catch(() => noSuchFile(this.bounds, start));
    // A file that is named is refused as a read of it would be.
    if (!stats.isDirectory()) await this.reader.bytes(start.real, MAX_MIB);
    const scope = scopeOf(this.bounds, start, query.ignored);
    const withheld = await this.keptLocal(scope);
    const matching = (
      await this.files(['--files-with-matches', '--crlf', `--regexp=${pattern}`, ...scope])
    ).sort();
    const sources = new Set(
      query.ignored && matching.length > 1
        ? await this.files(['--files', ...scopeOf(this.bounds, start)])
        : [],
    );
    const waiting = matching.sort((a, b) => Number(sources.has(b)) - Number(sources.has(a))).reverse();
    const matches: Match[] = [];
    while (waiting.length > 0 && matches.length <= most)
      matches.push(...(await this.matchesIn(await this.takeTexts(waiting), pattern, most + 1)));
    return { matches: matches.slice(0, most), more: matches.length > most, withheld };
  }

  private async files(args: string[]): Promise<string[]> {
    const printed = await ripgrep(args, { cwd: this.bounds.root, signal: this.signal });
    return printed
      .split('\0')
      .filter(Boolean)
      .map((path) => (isAbsolute(path) ? path : path.replace(/^\.[\\/]/, '')));
  }

  /** That a local-only file does not match is knowledge of its text too, so covering one counts as reading it. */
  private async keptLocal(scope: string[]): Promise<string[]> {
    const { localOnly } = this.reader;
    if (!localOnly) return [];
    const covered = (await this.files(['--files', ...scope]))
      .map((path) => resolve(this.bounds.root, path))
      .filter((real) => localOnly.covers(real))
      .map((real) => pathAsShown(this.bounds, real))
      .sort();
    return covered[0] !== undefined && (await localOnly.whyNot(covered[0])) ? covered : [];
  }

  /** Takes the next few from the end of `waiting`. What is withheld, or is no text, is dropped without a word. */
  private async takeTexts(waiting: string[]): Promise<TextFile[]> {
    const texts: TextFile[] = [];
    let chars = 0;
    for (let path; texts.length < BATCH.files && chars < BATCH.chars && (path = waiting.pop());) {
      this.signal.throwIfAborted();
      const file = await this.reader.text(path, MAX_MIB).catch(() => undefined);
      if (file) texts.push(file);
      chars += file?.text.length ?? 0;
    }
    return texts;
  }

  private async matchesIn(files: TextFile[], pattern: string, most: number): Promise<Match[]> {
    let count = 0;
    const placed = files.map(({ path, text }) => {
      const lines = text.replace(/\n$/, '').split('\n');
      return { path, lines, before: (count += lines.length) - lines.length };
    });
    const input = placed.map(({ lines }) => `${lines.join('\n')}\n`).join('');
    const places = ['--line-number', '--column', '--max-columns=1', '--text', '--encoding=none'];
    const printed = await ripgrep([...places, `--max-count=${most}`, `--regexp=${pattern}`, '-'], {
      cwd: this.bounds.root,
      signal: this.signal,
      input,
    });
    return [...printed.matchAll(/^(\d+):(\d+):/gm)].flatMap(([, number, column]) => {
      const file = placed.findLast(({ before }) => before < Number(number));
      if (!file) return [];
      const line = Number(number) - file.before;
      return { path: file.path, line, text: excerptOf(file.lines[line - 1] ?? '', Number(column)) };
    });
  }
}
