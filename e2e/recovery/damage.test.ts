import {
  cpSync,
  existsSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { apiOver } from '../../src-main/domain/api';
import { createEngine } from '../../src-main/engine/engine';
import { lazyEngine } from '../../src-main/engine/lazy-engine';
import { finishClosing } from '../../src-main/journal/closing';
import { cliWithTeam } from '../kit/cli-driver';
import { startTeam } from '../kit/engine-driver';
import { expectEveryRequestEndedOnce } from '../kit/events';
import { PAGE, damagePage, damageRootOf, journalOf, withSqlite } from '../kit/journal';
import { BUILD } from '../kit/paths';
import { ask, hang } from '../kit/scripted-model';
import { tempFolder } from '../kit/temporary';

/** The page with the text's second copy, which lies in mid-run where each copy takes over half a page. */
function damagePageWith(home: string, text: string) {
  const bytes = readFileSync(journalOf(home));
  damagePage(home, Math.floor(bytes.indexOf(text, bytes.indexOf(text) + 1) / PAGE) + 1);
}

async function keeperOn(home: string) {
  const engine = lazyEngine({ home, buildFolder: BUILD });
  onTestFinished(() => engine.close());
  return { ...apiOver(engine), close: engine.close };
}

/** Three finished runs and an interrupted one, each several pages long, in a journal that is closed. */
async function history() {
  let stalls = true;
  const team = await startTeam({ agents: ['pm', 'worker'], edges: ['pm>worker'] }, (request) => {
    const { agent, task, results } = request;
    if (agent === 'pm') return results.length > 0 ? `Done: ${task}` : [ask('worker', task)];
    return task === 'open' && stalls ? hang(request) : `Notes on ${task}. ${'word '.repeat(500)}`;
  });
  await team.api.call('team.activate', { path: team.path });
  await team.api.call('settings.set', { theme: 'dark' });
  const runs = [await team.run('first'), await team.run('second'), await team.run('third')];
  const open = await team.start('open');
  await expect.poll(() => team.callsOf('worker')).toHaveLength(4);
  await team.engine.close();
  await finishClosing();
  stalls = false;
  return { team, runs, open };
}

test('a damaged page costs the runs on it their end and no more, and an untouched run resumes', async () => {
  const { team, runs, open } = await history();
  damagePageWith(team.home, 'Notes on second');
  const before = readFileSync(journalOf(team.home));
  const api = await keeperOn(team.home);
  const { run_id } = runs[1]!;
  await expect(api.call('run.events', { run_id, after: 0 })).rejects.toMatchObject({
    problem: { code: 'journal_damaged', command: 'muster repair' },
  });

  const report: any = await api.call('journal.repair', {});
  expect(report).toMatchObject({ sound: false, whole: 3, cut: 1, lost: 0 });
  expect(readFileSync(journalOf(report.set_aside)).equals(before)).toBe(true);
  expect(await api.call('run.get', { run_id })).toMatchObject({
    status: 'failed',
    error: { code: 'run_cut_short' },
  });
  expectEveryRequestEndedOnce(await api.call('run.events', { run_id, after: 0 }));
  expect(await api.call('run.events', { run_id: runs[2]!.run_id, after: 0 })).toEqual(runs[2]!.events);
  expect((await api.call('settings.get', {})).theme).toBe('dark');
  await api.call('run.resume', { run_id: open });
  await expect.poll(async () => (await api.call('run.get', { run_id: open })).answer).toBe('Done: open');
});

test('whatever part is hit, a repair gives a sound journal with all that was left', async () => {
  const { team, runs, open } = await history();
  const sql = (text: string) => (home: string) => withSqlite(journalOf(home), (sqlite) => sqlite.exec(text));
  const cases: [string, (home: string) => unknown, object][] = [
    ['the index of events', (home) => damageRootOf(home, 'sqlite_autoindex_events_1'), { whole: 4, cut: 0 }],
    // Without its row, nothing says that the open run had got no further.
    ['the list of runs', (home) => damageRootOf(home, 'runs'), { whole: 3, cut: 1 }],
    ['the settings', (home) => damageRootOf(home, 'settings'), { whole: 4 }],
    [
      'the text of an event',
      sql("UPDATE events SET body = '{\"ty' WHERE run = 1 AND seq = 5"),
      { whole: 3, cut: 1 },
    ],
    ['a first event', sql('DELETE FROM events WHERE run = 1 AND seq = 1'), { whole: 3, lost: 1 }],
    [
      'the end of the file',
      (home) => truncateSync(journalOf(home), statSync(journalOf(home)).size - 5000),
      { whole: expect.toBeOneOf([2, 3]) },
    ],
    ['the header', (home) => damagePage(home, 1), { whole: 0, cut: 0 }],
  ];
  for (const [part, harm, saved] of cases) {
    const home = tempFolder();
    cpSync(team.home, home, { recursive: true });
    await harm(home);
    const api = await keeperOn(home);
    const report: any = await api.call('journal.repair', {});
    expect(report, part).toMatchObject({ sound: false, ...saved });
    const ids = (await api.call('run.list', {})).map(({ run_id }) => run_id);
    expect(ids, part).toHaveLength(report.whole + report.cut);
    expect([open, ...runs.map(({ run_id }) => run_id)], part).toEqual(expect.arrayContaining(ids));
    expect(await api.call('journal.repair', {}), part).toEqual({ sound: true, whole: ids.length });
    await api.close();
  }
});

test.each([
  ['empty', (file: string) => truncateSync(file)],
  ['missing', (file: string) => rmSync(file)],
])('a journal that is %s is reported, and not started afresh', async (how, harm) => {
  const home = tempFolder();
  await (await createEngine({ home, buildFolder: BUILD })).close();
  await finishClosing();
  await harm(journalOf(home));
  await expect(createEngine({ home, buildFolder: BUILD })).rejects.toThrow(`the file is ${how}`);
  expect(statSync(journalOf(home), { throwIfNoEntry: false })?.size ?? 0).toBe(0);
  const api = await keeperOn(home);
  await api.call('journal.repair', {});
  expect(await api.call('run.list', {})).toEqual([]);
});

test('the CLI names the mend, which waits for other hosts and leaves a sound journal alone', async () => {
  const { muster, json, home } = await cliWithTeam(() => 'Hi.', { lead: 'a', agents: [{ id: 'a' }] });
  const { run_id } = (await json('run', 'team.yaml', 'Go.')).value;
  const other = await createEngine({ home, buildFolder: BUILD });
  expect(await muster('repair')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Close the other'),
  });
  await other.close();
  await finishClosing();
  expect((await muster('repair')).stdout).toContain('sound, with 1 run');
  expect(existsSync(join(home, 'backups'))).toBe(false);

  await damageRootOf(home, 'runs');
  expect(await muster('runs')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is damaged.*Run: muster repair/),
  });
  expect((await muster('repair')).stdout).toMatch(/1 run saved whole[^]*kept in .*damaged-/);
  expect((await json('runs')).value).toMatchObject([{ run_id, answer: 'Hi.' }]);
  expect(readdirSync(home).filter((name) => name.includes('draft'))).toEqual([]);
});

test.each([
  ['data_too_new', (file: string) => withSqlite(file, (sqlite) => sqlite.exec('PRAGMA user_version = 999'))],
  ['journal_damaged', (file: string) => writeFileSync(file, 'not a database '.repeat(100))],
])('a journal that is refused with %s is left as it is', async (code, make) => {
  const home = tempFolder();
  await make(journalOf(home));
  const before = readFileSync(journalOf(home));
  await expect(createEngine({ home, buildFolder: BUILD })).rejects.toMatchObject({ problem: { code } });
  expect(readFileSync(journalOf(home))).toEqual(before);
});
