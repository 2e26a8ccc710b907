// What "allow always" and an allow-list do not cover.
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { type ToolCall, call } from '../../kit/scripted-model';
import { needs } from '../../kit/system';
import { tempFolder } from '../../kit/temporary';

const write = (path: string, content = 'x') => call('write_file', { path, content });

/** Makes the calls one by one, and answers each approval with the most that it offers. Gives the numbers of those that asked. */
async function askedAmong(agent: object, calls: ToolCall[], allow: string[], files = {}, byPrefix = false) {
  const team = await startTeam(
    { agents: [{ id: 'pm', ...agent }] },
    ({ results }) => (calls[results.length] ? [calls[results.length]] : 'Done'),
    { files },
  );
  const run_id = await team.start('Go', { allow });
  const asked: number[] = [];
  await expect
    .poll(async () => {
      for (const { approval_id, step_id, preview } of await team.api.call('approval.list', {})) {
        asked.push(Number(/\d+/.exec(step_id)));
        const prefix = byPrefix ? preview.usual_prefix : undefined;
        const always = team.api.call('approval.respond', { approval_id, decision: 'allow-always', prefix });
        if (preview.standing !== 'none') await always;
        else {
          await expect(always).rejects.toThrow('allow-once, deny');
          await team.api.call('approval.respond', { approval_id, decision: 'allow-once' });
        }
      }
      return (await team.api.call('run.get', { run_id })).status;
    })
    .toBe('completed');
  expect(team.model.calls.at(-1)!.results.filter((result) => result.includes('"success":false'))).toEqual([]);
  return asked;
}

test('no allow-list covers a secret file or one with commands, and a grant covers one secret file', async () => {
  const read = (path: string) => call('read_document', { path });
  const calls = [
    write('notes.md'),
    write('.vscode/tasks.json', '1'),
    write('.vscode/tasks.json', '2'),
    read('.env'),
    call('edit_file', { path: '.env', old_text: 'A=1', new_text: 'A=2' }),
    read('.env'),
    read('.env.local'),
  ];
  const files = { 'work/.env': 'A=1', 'work/.env.local': 'B=1' };
  expect(
    await askedAmong({ skills: ['read_document', 'write_file', 'edit_file'] }, calls, ['*'], files),
  ).toEqual([1, 2, 3, 6]);
});

const UNCONFINED = process.platform === 'linux' ? ['the network', 'no sandbox'] : ['the network'];

test.each(UNCONFINED)(
  'with %s, a command’s grant ends when an agent changes what it may run',
  async (kind) => {
    needs('sh');
    if (kind === 'no sandbox') {
      const bin = join(tempFolder(), 'bin');
      mkdirSync(bin);
      writeFileSync(join(bin, 'bwrap'), '#!/bin/sh\nexit 1');
      chmodSync(join(bin, 'bwrap'), 0o755);
      vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
      onTestFinished(() => void vi.unstubAllEnvs());
    }
    const agent = {
      skills: ['read_document', 'write_file', 'run_command'],
      skill_settings: { run_command: { network: kind === 'the network' } },
    };
    const check = call('run_command', { command: 'sh check.sh' });
    const other = call('run_command', { command: 'echo : > lib.sh' });
    // With private text from the start, the first answer also covers sending it over the network.
    const calls = [
      call('read_document', { path: 'check.sh' }),
      check,
      write('notes.md'),
      check,
      write('lib.sh', ': 1'),
      check,
      write('steps.txt', ':'),
      check,
      other,
      check,
    ];
    const files = {
      'work/check.sh': '. ./lib.sh; sh steps.txt; echo $$ >> made.out',
      'work/lib.sh': '',
      'work/steps.txt': '',
    };
    expect(await askedAmong(agent, calls, ['write_file'], files)).toEqual([1, 5, 7, 8, 9]);
  },
);

test('a prefix covers other arguments and no second command, and with the network ends as any grant does', async () => {
  needs('sh');
  const run = (command: string) => call('run_command', { command });
  const calls = [
    call('read_document', { path: 'check.sh' }),
    run('sh check.sh a'),
    run('sh check.sh "b c"'),
    run('sh check.sh; true'),
    run('ls -a .'),
    run('ls .'),
    write('lib.sh'),
    run('sh check.sh d'),
  ];
  const agent = {
    skills: ['read_document', 'write_file', 'run_command'],
    skill_settings: { run_command: { network: true } },
  };
  const allow = ['write_file', 'run_command(ls  -a)'];
  expect(await askedAmong(agent, calls, allow, { 'work/check.sh': ':' }, true)).toEqual([1, 3, 5, 7]);
});
