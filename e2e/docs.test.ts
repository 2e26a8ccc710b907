// Holds the manual to the code: its links lead somewhere, and its references are whole.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { createProgram } from '../src-main/hosts/cli/program';
import { Message, PERFORMATIVES } from '../src-main/protocol/hiacp';
import { BUILT_IN_NAMES } from '../src-main/protocol/team/skill';
import { teamJsonSchema } from '../src-main/team-files/json-schema';
import { ROOT } from './kit/paths';

const pagesIn = (folder: string): string[] =>
  readdirSync(join(ROOT, folder), { recursive: folder !== '.', encoding: 'utf8' }).flatMap((name) =>
    name.endsWith('.md') ? join(folder, name) : [],
  );

const prose = (page: string): string => readFileSync(join(ROOT, page), 'utf8').replace(/```[^]*?```/g, '');
const all = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1]!);

/** The links of a page that stay in the repository. */
const linksOf = (page: string) =>
  all(prose(page), /\]\((?!https?:)([^)]+)\)/g).map((link) => {
    const [file, anchor] = link.split('#');
    return { page, path: file ? join(dirname(page), file) : page, anchor };
  });

/** As GitHub makes them. */
const anchorsOf = (page: string): string[] =>
  all(prose(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function expectNamed(page: string, names: readonly string[]): void {
  const named = all(prose(page), /`([^`]+)`/g).flatMap((code) => code.match(/\w+/g) ?? []);
  expect(names).not.toEqual([]);
  expect(names.filter((name) => !named.includes(name))).toEqual([]);
}

test('every link leads to a file, and to a heading in it', () => {
  const broken = [...pagesIn('.'), ...pagesIn('docs')]
    .flatMap(linksOf)
    .filter(
      ({ path, anchor }) => !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor)),
    );
  expect(broken).toEqual([]);
});

test('the README links every page', () => {
  const linked = linksOf('README.md').map(({ path }) => path);
  expect(pagesIn('docs').filter((page) => !linked.includes(page))).toEqual([]);
});

test('the command line’s reference has each command with its options, and no others', () => {
  const offered = (command: Command, words: string[]): [string, unknown][] =>
    command.commands.length === 0
      ? [[words.join(' '), command.options.map(({ long }) => long).toSorted()]]
      : command.commands.flatMap((inner) => offered(inner, [...words, inner.name()]));
  const rows = all(prose('docs/reference/cli.md'), /^\| Command +\| Options .+\n.+\n((?:.+\n)+)/gm).join('');
  const listed = [...rows.matchAll(/^\| `([a-z2 -]+).*?\|(.*?)\|/gm)].map(([, name, options]) => [
    name!.trim(),
    all(options!, /`(.+?)`/g).toSorted(),
  ]);
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(offered(createProgram(ROOT), [])));
});

test('the team file’s reference names every key and fixed value', () => {
  const names: string[] = [];
  JSON.parse(teamJsonSchema(), (key, value) => {
    if (key === 'properties') names.push(...Object.keys(value).filter((name) => name !== '$schema'));
    if (key === 'enum') names.push(...value);
    return value;
  });
  expectNamed('docs/reference/team-file.md', names);
});

test('the other references name every field, performative, built-in skill and method', () => {
  expectNamed('docs/reference/wire.md', [...Object.keys(Message.shape), ...PERFORMATIVES]);
  expectNamed('docs/reference/skills.md', BUILT_IN_NAMES);
  const api = readFileSync(join(ROOT, 'src-main/skills/api.ts'), 'utf8');
  expectNamed('docs/reference/skill-api.md', all(api, /^ {2}(\w+)\??\(/gm));
});
