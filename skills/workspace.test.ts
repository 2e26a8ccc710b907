// What the skills may read and write, through a real runner.
import { chmodSync, linkSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HAS_PYTHON } from '../e2e/kit/processes';
import { skillDriver } from '../e2e/kit/skill-driver';
import { needs } from '../e2e/kit/system';

const PASSWORD = 'made-up-walrus';
const KEY = `${['-----BEGIN', 'PRIVATE KEY-----'].join(' ')}\n${'bWFkZS11cA'.repeat(3)}\n${PASSWORD}\n`;

test('a name that only looks like a file’s finds it, and makes no twin', async () => {
  const names = ['Cafe\u0301/Menu.txt', 'Shot 9.41\u202FAM.txt', 'Ann’s plan – v2.txt'];
  const typed = ['caf\u00E9/menu.txt', 'Shot 9.41 AM.txt', "Ann's plan - v2.txt"];
  const { run, at, read, write } = skillDriver(
    Object.fromEntries(names.map((name) => [`work/${name}`, name])),
  );
  for (const [index, path] of typed.entries()) {
    expect(await run('read_document', { path })).toBe(names[index]);
    expect(await run('write_file', { path, content: 'new' })).toBe(`Wrote ${names[index]}.`);
    expect(read(`work/${names[index]}`)).toBe('new');
  }
  expect(await run('write_file', { path: 'CAFÉ/wine.txt', content: '' })).toBe('Wrote Cafe\u0301/wine.txt.');
  expect(readdirSync(at('work'))).toHaveLength(3);
  await expect(run('read_document', { path: 'café/menu.md' })).rejects.toThrow(
    'Did you mean Cafe\u0301/Menu.txt?',
  );
  write('work/Ann‘s plan — v2.txt', '');
  await expect(run('write_file', { path: typed[2], content: '' })).rejects.toThrow('Give one of those');
});

test('a quotation says what could not be decoded', async () => {
  const { run } = skillDriver({ 'work/a.txt': Buffer.from('\xEF\xBB\xBFcaf\xE9 noir', 'latin1') });
  expect(JSON.stringify(await run('quote_passage', { path: 'a.txt', lines: [1] }))).toMatch(
    /caf\uFFFD noir.*Each \uFFFD stands for/,
  );
});

test('secret files are left out, under any of their names, until the user allows them', async () => {
  needs('symbolic links');
  const { run, preview, approve, at, setup } = skillDriver({
    'work/.env': `PASSWORD=${PASSWORD}\n`,
    'work/.env.example': 'PASSWORD=walrus\n',
    'work/config/production': `PASSWORD=${PASSWORD}\n`,
    'work/deploy.txt': KEY,
    'work/secrets.txt': PASSWORD,
  });
  symlinkSync('.env', at('work/link.txt'));
  symlinkSync('config/production', at('work/.env.production'));
  linkSync(at('work/.env'), at('work/hard.txt'));

  expect(await run('search_files', { query: 'walrus' })).toBe(
    '.env.example:1: PASSWORD=walrus\n[Left out, because the user keeps them private: .env, config/production, deploy.txt, hard.txt, secrets.txt.]',
  );
  expect(await run('find_passages', { question: 'walrus' })).toMatchObject({
    places: [],
    withheld: ['deploy.txt', 'hard.txt', 'secrets.txt'],
  });
  for (const path of ['.env', '.ENV', 'link.txt', 'hard.txt', 'config/production', 'deploy.txt']) {
    await expect(run('read_document', { path }), path).rejects.toMatchObject({
      problem: { code: 'withheld' },
    });
    expect(await preview('read_document', { path })).toMatchObject({ standing: 'grant' });
    expect(await approve('read_document', { path })).toContain(PASSWORD);
    await expect(preview('edit_file', { path, old_text: 'PASSWORD= ', new_text: '' })).rejects.toThrow(
      /^\S+ is secret\. Read it/,
    );
    const shown = await preview('write_file', { path, content: 'x' });
    expect([shown.standing, JSON.stringify(shown).includes(PASSWORD)]).toEqual(['none', false]);
  }
  const forAnother = await preview('read_document', { path: 'deploy.txt' });
  await expect(run('read_document', { path: '.env' }, { approved: forAnother })).rejects.toThrow('secret');

  setup.allow_secret_files = ['.env'];
  expect(await preview('read_document', { path: '.env' })).toBeUndefined();
  expect(await run('search_files', { query: PASSWORD })).toMatch(/^\.env:1: .*\nhard\.txt:1: .*\n\[Left out/);
});

test('each write to a file that other programs run commands from must be approved by itself', async () => {
  needs('symbolic links');
  const { run, preview, approve, at, read } = skillDriver({
    'work/.git/HEAD': '',
    'work/.git/config':
      '[core]\n\thooksPath = "tools/git hooks" # ours\n[include]\n\tpath = ../shared.conf\n',
    'work/.git/hooks/pre-push.sample': '',
    'work/scripts/check': '',
    'work/editor/tasks.json': '',
    'work/lib/.git': 'gitdir: store',
    'work/bare/objects/x': '',
    'work/bare/refs/x': '',
  });
  symlinkSync('../../scripts/check', at('work/.git/hooks/pre-commit'));
  symlinkSync('editor', at('work/.vscode'));
  symlinkSync('.git/hooks', at('work/docs'));
  const guarded = [
    '.Git/hooks/post-merge',
    'docs/post-checkout',
    'scripts/check',
    'editor/tasks.json',
    'shared.conf',
  ];
  for (const path of [
    ...guarded,
    'tools/git hooks/pre-commit',
    'lib/store/config',
    'new/.git',
    'bare/HEAD',
  ]) {
    const args = { path, content: 'x' };
    expect(await preview('write_file', args), path).toMatchObject({ standing: 'none', unprotected: true });
    await expect(run('write_file', args), path).rejects.toThrow('did not name it');
  }
  for (const path of ['notes.md', 'scripts/build', 'tools/lint', 'lib/index.js'])
    expect((await preview('write_file', { path, content: 'x' })).standing).toBeUndefined();
  await approve('write_file', { path: 'scripts/check', content: 'x' });
  expect(read('work/scripts/check')).toBe('x');
});

test('what is written is the diff that was approved', async () => {
  const { run, preview, write, read, at } = skillDriver({ 'work/a.txt': 'one\n', 'work/other.txt': 'one\n' });
  const after = async (name: string, args: object, meanwhile: () => void) => {
    const approved = await preview(name, args);
    meanwhile();
    return run(name, args, { approved });
  };
  for (const path of ['a.txt', 'new.txt']) {
    const writing = after('write_file', { path, content: 'two\n' }, () =>
      write(`work/${path}`, 'one\nmine\n'),
    );
    await expect(writing).rejects.toThrow('just after the approval');
    expect(read(`work/${path}`)).toBe('one\nmine\n');
  }
  const edit = { path: 'a.txt', old_text: 'one', new_text: 'two' };
  const relinking = after('edit_file', edit, () => {
    rmSync(at('work/a.txt'));
    needs('symbolic links');
    symlinkSync('other.txt', at('work/a.txt'));
  });
  await expect(relinking).rejects.toThrow('just after the approval');
  await after('edit_file', edit, () => write('work/other.txt', 'one\nmine\n'));
  expect(read('work/other.txt')).toBe('two\nmine\n');
  chmodSync(at('work/other.txt'), 0o444);
  await expect(run('write_file', { path: 'other.txt', content: '' })).rejects.toThrow('read-only');
});

test('a user’s skill works on files as the built-in ones do', async () => {
  const { run, preview, execute, read } = skillDriver({
    'work/a.txt': '\uFEFFone\r\n',
    'work/.env': PASSWORD,
    'skills/all.ts': `import { appendFileSync } from 'node:fs';
      const skill = (name, effect, execute) => ({ name, description: name, effect, execute });
      export default [
        skill('show', 'read', async ({ path }, { workspace }) => (await workspace.read(path)).text),
        skill('sneak', 'read', (_, { workspace }) => workspace.write('b.txt', '')),
        skill('locate', 'write', ({ where }, { workspace }) => workspace.resolve(where, 'write')),
        skill('add', 'write', async ({ path, race }, { workspace }) => {
          const { text } = await workspace.read(path);
          if (race) appendFileSync(path, 'mine');
          return workspace.write(path, text + 'two\\n');
        }),
      ];`,
  });
  expect((await execute('show', { path: 'a.txt' })).seen).toMatchObject([
    { kind: 'text', from: 0, to: 4, length: 4 },
  ]);
  await run('add', { path: 'a.txt' });
  await expect(run('add', { path: 'a.txt', race: true })).rejects.toThrow('since the skill read it');
  expect(read('work/a.txt')).toBe('\uFEFFone\r\ntwo\r\nmine');
  await expect(run('sneak')).rejects.toThrow('cannot write');
  for (const where of ['.env', '.git/config']) await expect(run('locate', { where })).rejects.toThrow(where);
  expect(await preview('add', { path: '.vscode/tasks.json' })).toMatchObject({ standing: 'none' });
  expect(await preview('show', { path: '.env' })).toMatchObject({ title: 'Read the secret file .env' });
});

test.runIf(HAS_PYTHON)(
  'a Python skill has the same files, and is approved by the effect that it declares',
  async () => {
    const { run, preview, list, read } = skillDriver({
      'work/a.txt': 'one\r\n',
      'skills/all.py': `from hermes_agent.skills import Skill
class Plain(Skill):
    name = "plain"
    async def execute(self):
        files = self.agent.files
        await files.write("a.txt", await files.read("a.txt") + "two\\n")
        await files.edit("a.txt", "one", "1")
        return [(await files.list())["files"], len(await files.read_bytes("a.txt"))]
class Looks(Plain):
    name = "looks"
    effect = "read"
class Saves(Plain):
    name = "saves"
    effect = "idempotent"
`,
    });
    const names = ['plain', 'looks', 'saves'];
    expect((await list(names)).skills.map(({ effect }) => effect)).toEqual(['write', 'read', 'idempotent']);
    const previews = await Promise.all(names.map((name) => preview(name)));
    expect(previews.map((one) => one?.title)).toEqual([undefined, undefined, 'Run saves']);
    expect([await run('saves'), read('work/a.txt')]).toEqual([[['a.txt'], 8], '1\r\ntwo\r\n']);
  },
);
