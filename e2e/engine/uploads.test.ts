import { existsSync, readFileSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { joinMessage } from '../../src-main/domain/files/attached';
import { MAX } from '../../src-main/protocol/limits';
import { startTeam } from '../kit/engine-driver';
import { call, gate } from '../kit/scripted-model';
import { needs } from '../kit/system';
import { tempFolder } from '../kit/temporary';

const sourceOf = (content: string) => ({ base64: Buffer.from(content).toString('base64') });

test('an attached file is copied to the data folder, and replaces nothing', async () => {
  const {
    api,
    path: team_path,
    workspace,
    write,
  } = await startTeam({ agents: ['pm'], local_only: ['*.csv'] }, () => 'Hi');
  const attach = (name: string, content: string) =>
    api.call('chat.attach', { team_path, chat_id: 'c', name, source: sourceOf(content) });

  const first = await attach('a.md', '\uFEFFone\r\ntwo');
  expect(first.text).toBe('one\ntwo');
  expect((await attach('a.md', '\uFEFFone\r\ntwo')).path).toBe(first.path);
  expect(basename((await attach('a.md', 'other')).path)).toBe('a-2.md');
  expect(readFileSync(first.path, 'utf8')).toBe('\uFEFFone\r\ntwo');
  expect(await attach('../b.bin', '\0')).toEqual({ path: join(dirname(first.path), '.._b.bin') });
  expect((await attach('long.txt', 'x'.repeat(MAX.quotedFileBytes + 1))).text).toBeUndefined();

  const folder = tempFolder();
  const from = (path: string) =>
    api.call('chat.attach', { team_path, chat_id: 'c', name: 'c', source: { path } });
  await expect(from(folder)).rejects.toThrow('is not a file');
  await expect(from(join(folder, 'c'))).rejects.toThrow('cannot be read');
  writeFileSync(join(folder, 'c'), '');
  truncateSync(join(folder, 'c'), MAX.attachmentBytes + 1);
  await expect(from(join(folder, 'c'))).rejects.toThrow('too large');
  write('work/pay.csv', '1');
  await expect(from(join(workspace, 'pay.csv'))).rejects.toThrow('local only');
  expect([readdirSync(dirname(first.path)).length, readdirSync(workspace)]).toEqual([4, ['pay.csv']]);
});

// In the second, the data folder lies inside the workspace, as it does for a team that works in the user's home.
test.each(['./work', '..'])(
  'with the workspace %s, only its chat and its forks read it, and it goes with them',
  async (workspace) => {
    needs('sh');
    const paths = { first: '', later: '' };
    const [begun, attached] = [gate(), gate()];
    const skills = ['read_document', 'list_files', 'search_files', 'run_command', 'write_file'];
    const team = await startTeam({ agents: [{ id: 'pm', skills }], workspace }, async ({ results }) => {
      if (results.length > 0) return 'Done';
      begun.open();
      await attached.opened;
      return [
        call('read_document', { path: paths.first }),
        call('read_document', { path: 'b c.txt' }),
        call('list_files', { pattern: '*.txt' }),
        call('search_files', { query: 'boiler' }),
        call('run_command', { command: `cat '${paths.first}' '${paths.later}'` }),
        call('write_file', { path: paths.first, content: 'Changed' }),
      ];
    });
    const { api, path: team_path } = team;
    const resultsOf = async (run_id: string) => {
      const { state } = await team.finish(run_id);
      expect(state.finished?.error).toBeNull();
      return team.model.calls.at(-1)!.results;
    };
    paths.first = (
      await api.call('chat.attach', { team_path, name: 'a.txt', source: sourceOf('The boiler is red.') })
    ).path;
    const prompt = joinMessage('Look', [{ path: paths.first }]);
    const { run_id, chat_id } = await api.call('run.start', { team_path, prompt, allow: ['*'] });
    await begun.opened;
    paths.later = (
      await api.call('chat.attach', { team_path, chat_id, name: 'b c.txt', source: sourceOf('It is old.') })
    ).path;
    attached.open();

    const expected = [/red/, /old/, paths.later, paths.first, /red.*old/, /can only be read/].map((one) =>
      typeof one === 'string' ? expect.stringContaining(one) : expect.stringMatching(one),
    );
    expect(await resultsOf(run_id)).toEqual(expected);
    expect(existsSync(join(team.workspace, 'attachments'))).toBe(false);
    const [byPath, byName, listed, found] = await resultsOf(
      await team.start('Another chat', { allow: ['*'] }),
    );
    expect([byPath, byName, listed, found].join()).not.toMatch(/is red|is old|b c\.txt\n/);

    const fork = await api.call('run.fork', { run_id, seq: 2, allow: ['*'] });
    await team.finish(fork.run_id);
    await api.call('run.delete', { which: { chat_id } });
    expect(await resultsOf(await team.start('Again', { chat_id: fork.chat_id, allow: ['*'] }))).toEqual(
      expected,
    );
    await api.call('run.delete', { which: { chat_id: fork.chat_id } });
    expect(readdirSync(join(team.home, 'attachments'))).toEqual([]);
  },
);

test('a chat is named by its words, or with none by its files, however long those are', async () => {
  const team = await startTeam({ agents: ['pm'] }, () => 'Hi');
  const file = { path: join(team.home, 'attachments', 'sales.csv'), text: 'North,1\n'.repeat(500) };
  await team.run(joinMessage('Which region?', [file]));
  await team.run(joinMessage('', [file]));
  await team.run(`Attached file: ${file.path}\n\nWhich month?`);
  const chats = await team.api.call('chat.list', { team_path: team.path });
  expect(chats.map(({ title }) => title)).toEqual(['Which month?', 'sales.csv', 'Which region?']);
});
