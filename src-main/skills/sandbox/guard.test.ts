import { execFileSync } from 'node:child_process';
import { existsSync, linkSync, readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { skillDriver } from '../../../e2e/kit/skill-driver';
import { secretsBeside } from './guarded-files';
import { probeSandbox } from './shell';

const sandboxed = test.runIf(await probeSandbox());
const COMMIT = 'git -c user.name=a -c user.email=a@example.com commit -q';

function commandBench(files = {}) {
  const bench = skillDriver(files);
  const sh = async (command: string) =>
    ((await bench.run('run_command', { command })) as any).output as string;
  return { ...bench, sh };
}

sandboxed('a command sees no secret file but those that the team allows', async () => {
  const header = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
  const { sh, at, setup, read } = commandBench({
    'work/.env': 'walrus-1',
    'work/api/.env.local': 'walrus-2',
    'work/deploy': `${header}\n${'bWFkZS11cA'.repeat(3)}\nwalrus-3`,
    'work/prod.conf': 'walrus-4',
    'work/.env.example': 'walrus-example\n',
  });
  symlinkSync('prod.conf', at('work/.env.production'));
  linkSync(at('work/.env'), at('work/hard.txt'));
  const attempts =
    'mv .env a; mv api b; ln .env c; echo x > .env; cat .env* a b/.env.local c; grep -r walrus .';
  const output = await sh(attempts);
  expect(new Set(output.match(/walrus-\w+/g))).toEqual(new Set(['walrus-example']));
  expect(output).toContain('[Hidden from commands: .env, api/.env.local, deploy, hard.txt, prod.conf.');
  expect(read('work/.env')).toBe('walrus-1');
  setup.allow_secret_files = ['api/*'];
  expect((await sh('cat .env api/.env.local')).match(/walrus-\w+/g)).toEqual(['walrus-2']);
});

sandboxed('git is hidden once it has stored a secret file or a password, and works until then', async () => {
  const { sh, at, setup } = commandBench({ 'work/.env': 'walrus-1', 'work/.gitignore': '.env' });
  const outside = (line: string) => execFileSync('sh', ['-c', line], { cwd: at('work') });
  outside('git init -q');
  expect(await sh(`git add -A && ${COMMIT} -m first; git log --format=%s`)).toMatch(/^first\n/);
  outside(`git add -f .env; ${COMMIT} -m slip; git rm -q .env; ${COMMIT} -m mended`);
  const output = await sh('git show HEAD~:.env; ls .git/objects');
  expect(output).not.toMatch(/walrus|pack/);
  expect(output).toContain('The repository holds a secret');
  setup.allow_secret_files = ['.env'];
  expect(await sh('git show HEAD~:.env')).toContain('walrus-1');
  outside('git remote add origin https://me:walrus-2@example.com/a.git');
  expect(await sh('git remote -v; cat .git/config')).not.toContain('walrus-2');
});

sandboxed(
  'a git command asks for the secret files that the repository has stored, also deleted ones',
  async () => {
    const { sh, at, preview, approve } = commandBench({
      'work/.env.test': 'walrus-1',
      'work/déploy/id_rsa': 'walrus-2',
      'work/.env': 'walrus-3',
      'work/.gitignore': '/.env',
    });
    const setUp = `git init -q; git add -A; ${COMMIT} -m slip; git rm -qr déploy; ${COMMIT} -m mended`;
    execFileSync('sh', ['-c', setUp], { cwd: at('work') });
    const command = `echo a > a; git add -A && ${COMMIT} -m third; git show HEAD~2; cat .env`;
    expect(await sh(command)).not.toContain('walrus');
    expect((await preview('run_command', { command: 'ls' })).files).toBeUndefined();
    expect(await preview('run_command', { command })).toMatchObject({
      files: [{ path: '.env.test' }, { path: 'déploy/id_rsa' }],
      standing: 'grant',
      undoable: undefined,
    });
    const { output } = (await approve('run_command', { command })) as any;
    expect(output.match(/walrus-\d/g)).toEqual(['walrus-1', 'walrus-2']);
  },
);

sandboxed('a command can commit, but cannot change or plant what other programs run', async () => {
  const { sh, at, read } = commandBench({
    'work/.vscode/tasks.json': 'mine',
    'work/tools/pre-push': 'mine',
    'work/a.txt': 'mine',
  });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: at('work'), encoding: 'utf8' });
  git('init', '-q');
  git('config', 'core.hooksPath', 'tools');
  const config = read('work/.git/config');
  const plants = [
    '.git/hooks/pre-commit',
    '.git/commondir',
    'tools/pre-commit',
    '.mcp.json',
    '.Husky/pre-commit',
    'sub/.git',
  ];
  const output = await sh(`git add a.txt && ${COMMIT} -m first
    git config core.pager planted; mv .git old; mv .vscode old2; mkdir .Husky sub shut
    for file in .vscode/tasks.json tools/pre-push ${plants.join(' ')} shut/.zshrc; do echo planted > $file; done
    ln -s a.txt .bashrc; chmod 100 shut`);
  expect([
    read('work/.git/config'),
    read('work/.vscode/tasks.json'),
    read('work/tools/pre-push'),
    read('work/a.txt'),
  ]).toEqual([config, 'mine', 'mine', 'mine']);
  expect(
    [...plants, '.bashrc', 'shut/.zshrc', 'old'].filter((path) => existsSync(at(`work/${path}`))),
  ).toEqual([]);
  expect(output).toContain('Agents may not write .mcp.json');
  expect(git('log', '--format=%s')).toBe('first\n');
});

sandboxed('a new repository stays as git made it, but not with commands in it', async () => {
  const { sh, at } = commandBench();
  const output = await sh(`git init -q plain; git init -q rigged; git init -q --bare bare
    git -C rigged config core.fsmonitor planted; git -C bare config alias.x '!planted'; touch rigged/.git/hooks/pre-commit`);
  expect(output.match(/(?<=may not write )\S+(?=\. It)/g)?.toSorted()).toEqual([
    'bare/config',
    'rigged/.git/config',
    'rigged/.git/hooks',
  ]);
  expect(readdirSync(at('work/plain/.git'))).toContain('config');
});

test('the secret files of the projects beside the workspace are found', async () => {
  const { at } = commandBench({
    'work/a': '',
    'shop/.env': 'walrus',
    'shop/.env.example': '',
    'shop/a.txt': '',
  });
  expect(await secretsBeside({ root: at('work') } as any)).toEqual([at('shop/.env')]);
});
