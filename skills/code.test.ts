// The file skills, as work on code needs them.
import { existsSync, linkSync, readdirSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { skillDriver } from '../e2e/kit/skill-driver';
import { needs } from '../e2e/kit/system';
import { SeenFiles } from '../src-main/domain/files/seen';
import { replaceOnce } from '../src-main/workspace/text/edit';

test('a long file is read by lines, and counts as seen once all of them were', async () => {
  const text = Array.from({ length: 2800 }, (_, at) => `line ${at + 1}\r\n`).join('');
  const { run, execute, setup } = skillDriver({
    'work/a.js': text,
    'work/min.js': `${'x'.repeat(30_000)}\ny`,
  });
  setup.settings = { read_document: { page_chars: 20_000 } };
  const read = (more: object, path = 'a.js') => run('read_document', { path, ...more });
  expect(await read({ from_line: 1400, to_line: 1401 })).toBe(
    '1400\tline 1400\n1401\tline 1401\n[Lines 1400-1401 of 2800.]',
  );
  expect(await read({ from_line: 2800, to_line: 9000 })).toBe('2800\tline 2800\n[Lines 2800-2800 of 2800.]');
  expect(await read({ from_line: 1 }, 'min.js')).toMatch(
    /x\n\[10000 characters left out\].*\n.*from_line 2\.\]$/,
  );
  await expect(read({ from_line: 2801 })).rejects.toThrow('The last is 2800');
  await expect(read({ from_line: 5, to_line: 4 })).rejects.toThrow('before from_line');

  const seen = new SeenFiles();
  const extents = [];
  for (let from_line = 1; from_line > 0;) {
    const page = await execute('read_document', { path: 'a.js', from_line });
    seen.add(page.seen![0]!);
    extents.push(seen.list()[0]!.extent);
    from_line = Number(/from_line (\d+)/.exec(page.result as string)?.[1]);
  }
  expect(extents).toEqual(['part', 'whole']);
});

test('a search by regular expression honours .gitignore, and tells nothing of what secret files hold', async () => {
  needs('symbolic links');
  const { run, at, write, setup } = skillDriver({
    'work/.gitignore': 'dist/\n*.log\n',
    'work/src/b.ts': 'const a = 1;\r\nfunction needle2() {}\r\n',
    'work/src/a.ts': `é ${'x'.repeat(500)} function needle1() {}`,
    'work/src/run.log': 'function needle3',
    'work/.github/c.yml': 'function Needle4',
    'work/dist/b.js': 'function needle5',
    'work/node_modules/x/d.js': 'function needle6',
    'work/.env': 'function needle7 hunter2\n'.repeat(100),
    'work/.muster/e.txt': 'function needle8',
    'work/deploy.txt': '-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEF hunter2',
    'work/hay.txt': 'hay\n'.repeat(60),
    'outside/f.txt': 'function needle9',
  });
  setup.data_folder = at('work/.muster');
  symlinkSync(at('outside'), at('work/out'));
  linkSync(at('work/.env'), at('work/hard.txt'));
  const search = (query: string, path?: string) => run('search_files', { query, path, regex: true });
  expect(await search(String.raw`function needle\d`)).toBe(
    `.github/c.yml:1: function Needle4\nsrc/a.ts:1: ${'x'.repeat(99)} function needle1() {}\nsrc/b.ts:2: function needle2() {}`,
  );
  expect(await search('(?<=function )needle[2-9].*}$|needle3', 'src')).toBe(
    'src/b.ts:2: function needle2() {}',
  );
  expect(await search('needle', 'dist')).toBe('dist/b.js:1: function needle5');
  expect(await search('hay')).toMatch(/:50: hay\n\[There are more/);
  expect((await search('hunter2')) as string).toBe(((await search('hunter3')) as string).replace('3', '2'));
  expect(await search('--version')).toMatch(/^No line matches/);
  await expect(search('a(')).rejects.toThrow('unclosed group');
  await expect(search('hunter', '.env')).rejects.toThrow('secret');
  await expect(search('needle', 'out')).rejects.toThrow('outside');

  expect(await run('search_files', { query: 'function needle' })).toMatch(/src\/b.ts:2[^]*\ndist\/b.js:1/);
  for (let n = 0; n < 500; n++) write(`work/many/${n}.txt`, `${n}`);
  expect(await run('search_files', { query: 'NEEDLE2() {' })).toMatch(
    /^src\/b.ts:2: [^\n]*\n\[Left out.*\.env/,
  );
  expect(await run('search_files', { query: 'function needle' })).toMatch(/src\/b.ts:2[^]*\ndist\/b.js:1/);
});

test('files and folders are moved and deleted as they were approved, and only within bounds', async () => {
  needs('symbolic links');
  const { run, preview, approve, read, write, at } = skillDriver({
    'work/readme.md': 'Hello\n',
    'work/lib/a.py': 'a',
    'work/lib/deep/b.py': 'b',
    'work/lib/__pycache__/a.pyc': '',
    'work/conf/.env': 'KEY=hunter2',
    'work/conf/a.team.yaml': '',
    'work/vendor/node_modules/x.js': '',
    'work/.git/HEAD': '',
  });
  symlinkSync('readme.md', at('work/link'));
  expect(await approve('move_file', { path: 'readme.md', to: 'README.md' })).toBe(
    'Moved readme.md to README.md.',
  );
  expect(await preview('move_file', { path: 'lib', to: 'src/core' })).toMatchObject({
    title: 'Move the folder lib, with 2 files, to src/core',
    body: 'lib/a.py → src/core/a.py\nlib/deep/b.py → src/core/deep/b.py',
  });
  await approve('move_file', { path: 'lib', to: 'src/core' });
  await approve('move_file', { path: 'src/core/a.py', to: 'src' });
  await approve('delete_file', { path: 'src/core' });
  expect([readdirSync(at('work/src')), existsSync(at('work/lib'))]).toEqual([['a.py'], false]);

  symlinkSync('README.md', at('work/alias'));
  const refusals = [
    ['src/a.py', 'README.md', 'exists'],
    ['src/a.py', '../a.py', 'outside'],
    ['src/a.py', 'b.team.yaml', 'team file'],
    ['src', 'src/inner', 'into itself'],
    ['conf/.env', 'plain.txt', 'is secret'],
    ['conf', undefined, 'team file'],
    ['alias', undefined, 'is a link'],
    ['vendor', undefined, 'could not be undone'],
    ['.git/HEAD', undefined, 'could not be undone'],
    ['.', undefined, 'workspace itself'],
    ['absent', undefined, 'no file absent'],
  ];
  for (const [path, to, cause] of refusals)
    await expect(preview(to ? 'move_file' : 'delete_file', { path, to }), path).rejects.toThrow(cause);

  const planting = { path: 'src/a.py', to: '.vscode/tasks.json' };
  expect(await preview('move_file', planting)).toMatchObject({ standing: 'none' });
  await expect(run('move_file', planting)).rejects.toThrow('not as it was approved');
  expect(await preview('delete_file', { path: 'conf/.env' })).toMatchObject({
    standing: 'none',
    body: 'conf/.env',
  });

  const approved = await preview('delete_file', { path: 'README.md' });
  expect(approved!.body).toContain('-Hello');
  write('work/README.md', 'Hello again\n');
  await expect(run('delete_file', { path: 'README.md' }, { approved })).rejects.toThrow(
    'not as it was approved',
  );
  expect(read('work/README.md')).toBe('Hello again\n');
});

const CODE = 'class A:\n\tdef f(self, a,  b):\n\t\tif a:\n\t\t\treturn a + b\n\n\t\treturn max_b\n';

test.each([
  ['return a+b', 'return a - b', CODE.replace('a + b', 'a - b')],
  ['(self,a,b)', '(self)', CODE.replace('self, a,  b', 'self')],
  [
    'def f(self, a, b):\n    if a:\n        return a + b',
    'def f(self, a, b):\n    if a:\n        if b:\n            return 0\n        return a + b',
    CODE.replace('\t\t\treturn a', '\t\t\tif b:\n\t\t\t\treturn 0\n\t\t\treturn a'),
  ],
  [
    'if a:\n\t\t\treturn a+b',
    'if b:\n\t\t\treturn a\n\t\tb += 1',
    CODE.replace(/if a.*b\n\n/s, 'if b:\n\t\t\treturn a\n\t\tb += 1\n\n'),
  ],
  ['  if a: \n    return a + b\n', '', CODE.replace(/\t\tif a:\n.*\n/, '')],
])('an edit of %j is made in the file’s own indentation', (oldText, newText, wanted) => {
  expect(replaceOnce(CODE, oldText, newText, 'a.py')).toBe(wanted);
});

test('a loose edit needs one place, and whole words', () => {
  expect(() => replaceOnce('f(a, b)\ng\nf(a,  b)', 'f(a,b)', '', 'a')).toThrow(
    'more than once, first at line 1, 3',
  );
  expect(() => replaceOnce('max = 10', 'x=1', '', 'a')).toThrow('is not in');
  expect(() => replaceOnce('a = not b', 'a = notb', '', 'a')).toThrow('is not in');
});

test('however an edit is indented, only its changed line changes', () => {
  const unit = fc.constantFrom('\t', '  ', '    ');
  const depths = fc.array(fc.nat(3), { minLength: 3, maxLength: 8 });
  fc.assert(
    fc.property(depths, unit, unit, fc.nat(), (levels, actual, written, pick) => {
      const textWith = (step: string, changed = -1) =>
        levels
          .map((level, at) => `${step.repeat(level)}v${at} = ${at === changed ? 'new' : 'old'}`)
          .join('\n');
      const at = pick % levels.length;
      const edited = replaceOnce(
        `${textWith(actual)}\n`,
        `${textWith(written)} `,
        textWith(written, at),
        'a',
      );
      expect(edited).toBe(`${textWith(actual, at)}\n`);
    }),
    { seed: 1 },
  );
});
