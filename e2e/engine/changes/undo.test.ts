import { existsSync, mkdirSync, readdirSync, renameSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { call } from '../../kit/scripted-model';
import { needs } from '../../kit/system';
import { sh, startEditingTeam, treeOf, write } from './editing-team';

const SINCE = 'It has changed since.';

test('whatever a command does to files is listed, undone and redone exactly', async () => {
  needs('sh');
  const names = [
    'edit',
    'gone',
    'old',
    'tool',
    '.hidden',
    'same',
    'dir/deep/a',
    'swap/inner',
    'flat',
    'untouched',
  ];
  const team = await startEditingTeam(Object.fromEntries(names.map((name) => [`work/${name}`, `${name}\n`])));
  symlinkSync('edit', team.at('link'));
  mkdirSync(team.at('empty'), 0o700);
  const before = treeOf(team.workspace);
  const { run_id } = await team.play(
    sh(`echo more >> edit; rm gone; mv old 'new name é'; chmod +x tool; : > .hidden; rm -r dir; rmdir empty
        touch -r same /tmp/time; echo SAME > same; touch -r /tmp/time same
        ln -sf tool link; printf '\\000\\377\\001' > binary; mkdir -p made/sub; echo x > made/sub/x
        rm -r swap; echo file > swap; rm flat; mkdir flat; echo y > flat/y; touch untouched; exit 1`),
    write('notes/today.md', 'Notes\n'),
  );
  const after = treeOf(team.workspace);
  expect(await team.changes(run_id)).toEqual([
    'modified .hidden',
    'added binary',
    'deleted dir/deep/a',
    'modified edit',
    'modified flat',
    'added flat/y',
    'deleted gone',
    'modified link',
    'added made/sub/x',
    'added new name é',
    'added notes/today.md',
    'deleted old',
    'modified same',
    'modified swap',
    'deleted swap/inner',
    'modified tool',
  ]);
  const { files } = await team.api.call('changes.list', { run_id });
  const diff = (name: string) =>
    team.api.call(
      'changes.diff',
      files.find(({ path }) => path === name)!,
    );
  expect(await diff('edit')).toEqual({ text: '--- edit\n+++ edit\n@@ -1,1 +1,2 @@\n edit\n+more\n' });
  expect(await diff('tool')).toEqual({ note: 'The mode changes from 644 to 755.' });

  expect((await team.restore(run_id)).left).toEqual({});
  expect(treeOf(team.workspace)).toEqual(before);
  expect(await team.restore(run_id)).toEqual({ done: [], left: {} });
  expect((await team.restore(run_id, { action: 'redo' })).left).toEqual({});
  expect(treeOf(team.workspace)).toEqual(after);
  await team.restore(run_id);
  expect(treeOf(team.workspace)).toEqual(before);

  const store = join(team.home, 'file-versions');
  for (const path of [store, join(store, 'versions.sqlite')]) expect(statSync(path).mode & 0o077).toBe(0);
});

test.runIf(process.platform === 'linux')(
  'what the user saves while a command runs is left by an undo',
  async () => {
    const team = await startEditingTeam({ 'work/mine': 'mine0', 'work/notes': 'notes0', 'work/log': 'log0' });
    const wait = 'until [ -e go ]; do sleep 0.05; done';
    const run_id = await team.begin(sh(`printf 1 >> log; ${wait}; printf made > made; sleep 0.5`));
    await team.appears('log', 'log01');
    // The command has to be seen idle on both sides of the saves.
    await sleep(1500);
    team.edit('mine', 'saved');
    team.edit('notes', 'notes0, and more');
    team.edit('new', 'new');
    await sleep(1500);
    team.edit('go', '');
    await team.finish(run_id);
    const { done, left } = await team.restore(run_id);
    expect([done, Object.keys(left)]).toEqual([
      ['go', 'log', 'made'],
      ['mine', 'new', 'notes'],
    ]);
    expect(left.mine).toContain('probably by you');
    expect((await team.restore(run_id, { paths: ['mine'] })).done).toEqual(['mine']);
  },
);

test('a save beside a command that writes all the time is left too, and what that wrote bit by bit is not', async () => {
  needs('sh');
  const team = await startEditingTeam({ 'work/src/mine': 'mine0' });
  const build = `const fs = require('fs'); fs.mkdirSync('out'); let n = 0;
    setInterval(() => fs.existsSync('go') ? process.exit() : fs.writeFileSync('out/' + n, String(n++)), 20)`;
  const run_id = await team.begin(
    sh(`echo a > log; "${process.execPath}" -e "${build}"; sleep 0.4; echo b >> log; sleep 0.3`),
  );
  await team.appears('out/60', '60');
  team.edit('src/mine', 'saved');
  await sleep(1000);
  team.edit('go', '');
  await team.finish(run_id);
  const { done, left } = await team.restore(run_id);
  expect(left['src/mine']).toMatch(/by you/);
  expect(done).toEqual(expect.arrayContaining(['log', 'out/0', 'out/60']));
});

test('a file, a step or the run is undone, and what the user has changed is left and named', async () => {
  needs('sh');
  const team = await startEditingTeam({ 'work/a': 'a0', 'work/b': 'b0', 'work/c': 'c0', 'work/own': 'own0' });
  const { run_id, chat_id } = await team.play(
    sh('printf a1 > a; printf b1 > b; printf c1 > c; mkdir new; printf d1 > new/d; printf e1 > e'),
    () => (team.edit('b', 'b by the user'), team.edit('own', 'own1')),
    write('a', 'a2'),
    sh('printf b3 > b'),
  );
  team.edit('c', 'c by the user');
  const { steps } = await team.api.call('changes.list', { run_id });
  expect(steps.map(({ files }) => files.length)).toEqual([5, 1, 1]);

  expect(await team.restore(run_id, { step: 1, paths: ['a'] })).toEqual({ done: [], left: { a: SINCE } });
  expect(await team.restore(run_id, { step: 2 })).toEqual({ done: ['a'], left: {} });
  expect(team.read('a')).toBe('a1');
  expect(await team.restore(run_id, { paths: ['./new/d'] })).toEqual({ done: ['new/d'], left: {} });
  expect(existsSync(team.at('new'))).toBe(false);
  expect(await team.restore(run_id)).toEqual({
    done: ['a', 'e'],
    left: { b: expect.stringContaining('between two'), c: SINCE },
  });
  expect(['a', 'b', 'c', 'own'].map((path) => team.read(path))).toEqual([
    'a0',
    'b3',
    'c by the user',
    'own1',
  ]);
  await team.restore(run_id, { step: 3 });
  expect(team.read('b')).toBe('b by the user');
  await expect(team.restore(run_id, { paths: ['own'] })).rejects.toThrow('did not change "own"');
  await expect(team.restore(run_id, { step: 4 })).rejects.toThrow('no step 4');

  expect(await team.api.call('attachment.read', { run_id, path: 'a' })).toMatchObject({
    base64: btoa('a2'),
    kept: true,
  });
  await team.run('What now?', { chat_id });
  expect(team.model.calls.at(-1)!.prompt).toContain('the user undid the changes to a, b, e, new/d.');
});

test('an undo touches no .git, follows no link, and says beforehand what it cannot cover', async () => {
  needs('sh');
  const team = await startEditingTeam({
    'work/.git/HEAD': 'main',
    'work/sub/a': 'a0',
    'work/b': 'b0',
    'work/huge': '',
    'work/node_modules/dep': '',
    'outside/b': 'b1',
  });
  truncateSync(team.at('huge'), 65 * 2 ** 20);
  const command = `printf x > .git/new; mkdir -p lib/.git; rm -r node_modules; printf x > lib/.git/HEAD; printf x > lib/code
    printf a1 > sub/a; printf b1 > b; rm huge`;
  const run_id = await team.start(team.plan(sh(command)));
  const [{ approval_id, preview }] = await team.approvals(1);
  expect(preview.note).toContain(
    'Undo does not cover .git, node_modules, Python environments or files over 64 MiB (huge).',
  );
  await expect(team.api.call('changes.restore', { run_id, action: 'undo' })).rejects.toThrow(
    'still going on',
  );
  await team.api.call('approval.respond', { approval_id, decision: 'allow-once' });
  await team.finish(run_id);

  const outside = resolve(team.workspace, '../outside');
  renameSync(team.at('sub'), join(outside, 'sub'));
  symlinkSync(join(outside, 'sub'), team.at('sub'));
  symlinkSync(join(outside, 'b'), team.at('link'));
  renameSync(team.at('link'), team.at('b'));
  const untouched = treeOf(outside);
  expect(await team.restore(run_id)).toEqual({
    done: ['lib/code'],
    left: {
      b: SINCE,
      huge: expect.stringContaining('larger than 64 MiB'),
      node_modules: expect.stringContaining('not kept'),
      'sub/a': 'sub is now a link.',
    },
  });
  expect((await team.api.call('changes.list', { run_id })).not_kept).toEqual(['lib/.git']);
  expect(treeOf(outside)).toEqual(untouched);
  expect([team.read('.git/new'), team.read('lib/.git/HEAD')]).toEqual(['x', 'x']);
});

test('what a user’s skill or a stdio MCP tool writes by itself can be undone', async () => {
  const server = resolve(
    import.meta.dirname,
    '../../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js',
  );
  const skill = `import { writeFileSync } from 'node:fs';
    export default { name: 'scribble', description: 'Writes.', execute() { writeFileSync('a', 'a1'); throw new Error('Broke'); } };`;
  const team = await startEditingTeam(
    { 'work/a': 'a0', 'work/b': 'b0', 'skills/scribble.mjs': skill },
    {
      agents: [{ id: 'lead', skills: ['scribble', 'disk.edit_file'] }],
      mcp_servers: { disk: { command: process.execPath, args: [server, './work'] } },
    },
  );
  const { run_id } = await team.play(
    call('scribble'),
    call('disk.edit_file', { path: 'b', edits: [{ oldText: 'b0', newText: 'b1' }] }),
  );
  expect(await team.changes(run_id)).toEqual(['modified a', 'modified b']);
  await team.restore(run_id);
  expect([team.read('a'), team.read('b')]).toEqual(['a0', 'b0']);

  const fork = await team.finish((await team.api.call('run.fork', { run_id, seq: 2, allow: ['*'] })).run_id);
  expect(['a', 'b'].map((path) => team.read(path, fork.state.start.workspace))).toEqual(['a1', 'b1']);
  expect([team.read('a'), team.read('b')]).toEqual(['a0', 'b0']);
});

test('what other runs do during a command is theirs, and a stopped command’s changes show', async () => {
  needs('sh');
  const team = await startEditingTeam({ 'work/maker.sh': 'printf made > by-command' });
  const slow = await team.begin(sh('printf 1 > first; sleep 60'));
  await team.appears('first', '1');
  const writer = await team.play(write('by-skill', 'written'));
  const waiting = await team.begin(sh('sh maker.sh'));
  await expect
    .poll(async () => (await team.events(waiting)).some(({ type }) => type === 'effect_started'))
    .toBe(true);
  await team.api.call('run.stop', { run_id: slow });
  await Promise.all([team.finish(slow), team.finish(waiting)]);
  expect(await team.changes(slow)).toEqual(['added first']);
  expect(await team.changes(writer.run_id)).toEqual(['added by-skill']);
  expect(await team.changes(waiting)).toEqual(['added by-command']);

  // Deleting a run takes its versions along, and leaves the others'.
  await team.api.call('run.delete', { which: { run_ids: [writer.run_id, waiting] } });
  expect(await team.restore(slow)).toEqual({ done: ['first'], left: {} });
  expect(readdirSync(team.workspace).sort()).toEqual(['.keep', 'by-command', 'by-skill', 'maker.sh']);
});
