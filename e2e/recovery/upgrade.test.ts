import { chmodSync, existsSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { Maintenance } from '../../src-main/engine/maintenance';
import { finishClosing } from '../../src-main/journal/closing';
import { lockFolder } from '../../src-main/journal/folder';
import { MIGRATIONS } from '../../src-main/journal/schema';
import { startTeam } from '../kit/engine-driver';
import { damagePage, journalOf, withSqlite } from '../kit/journal';
import { BUILD } from '../kit/paths';
import { needs } from '../kit/system';

const formatOf = (file: string) =>
  withSqlite(file, (sqlite) => sqlite.prepare('PRAGMA user_version').get().user_version);

/** A data folder with one finished run, in the first format. */
async function oldFolder() {
  const team = await startTeam({ agents: ['pm'] }, () => 'Hi');
  const run = await team.run();
  await team.engine.close();
  await finishClosing();
  const file = journalOf(team.home);
  await withSqlite(`${file}.old`, (sqlite) => {
    sqlite.exec(
      `PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; ${MIGRATIONS[0]}; PRAGMA user_version = 1`,
    );
    sqlite.prepare('ATTACH ? AS new').run(file);
    for (const table of ['runs', 'events', 'teams'])
      sqlite.exec(`INSERT INTO main.${table} SELECT * FROM new.${table}`);
  });
  renameSync(`${file}.old`, file);
  return { team, run, file, backup: join(team.home, 'backups', 'journal-format-1.sqlite') };
}

test('hosts that start together upgrade an older journal once, after a backup that can stand in for it', async () => {
  const { team, run, file, backup } = await oldFolder();
  const hosts = await Promise.all([team.openHost(), team.openHost()]);
  for (const host of hosts) expect(await host.events(run.run_id)).toEqual(run.events);
  expect(await hosts[0].api.call('feed.read', { after: 0, limit: 9 })).toMatchObject([
    { content: 'Go' },
    { content: 'Hi' },
  ]);
  expect([await formatOf(file), await formatOf(backup)]).toEqual([MIGRATIONS.length, 1]);
  expect(readdirSync(join(team.home, 'backups'))).toHaveLength(1);
  await Promise.all(hosts.map(({ engine }) => engine.close()));
  await finishClosing();

  damagePage(team.home, 1);
  expect(await new Maintenance(team.home, BUILD).perform('repair')).toMatchObject({ backup, whole: 1 });
  expect(await (await team.openHost()).events(run.run_id)).toEqual(run.events);
});

test.each([
  ['that an earlier Muster left open', 0o755, 0o700],
  ['that others share, like /tmp', 0o1777, 0o1777],
])('in a data folder %s, only the owner can read what Muster keeps', async (_, before, after) => {
  needs('file modes');
  const { team, file, backup } = await oldFolder();
  for (const name of readdirSync(team.home)) chmodSync(join(team.home, name), 0o755);
  chmodSync(team.home, before);
  await (await team.openHost()).run();
  const modeOf = (path: string) => statSync(path).mode & 0o7777;
  expect(modeOf(team.home)).toBe(after);
  const kept = [file, `${file}-wal`, `${file}-shm`, backup];
  const folders = readdirSync(team.home, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const path of [...kept, ...(after === before ? folders.map(({ name }) => join(team.home, name)) : [])])
    expect(modeOf(path) & 0o077, path).toBe(0);
});

test('the main thread stays free meanwhile, and the backup comes first', async () => {
  const { team, file, backup } = await oldFolder();
  // Only this thread can let go of the write lock, so the upgrade ends only if this thread goes on running.
  const writer = new DatabaseSync(file);
  writer.exec('BEGIN IMMEDIATE');
  const opening = team.openHost();
  while (!existsSync(backup)) await sleep(10);
  expect(await formatOf(file)).toBe(1);
  writer.close();
  await opening;
  expect(await formatOf(file)).toBe(MIGRATIONS.length);
});

test('it is left as it is without a backup, beside an older host, and where a migration fails', async () => {
  const { team, run, file } = await oldFolder();
  const refused = async (problem: object) => {
    await expect(team.openHost()).rejects.toMatchObject({ problem });
    expect(await formatOf(file)).toBe(1);
  };
  const backups = join(team.home, 'backups');
  writeFileSync(backups, 'In the way.');
  await refused({ code: 'journal_failed', message: expect.stringContaining('backups') });
  renameSync(backups, `${backups}.txt`);

  const unlock = lockFolder(team.home, 'shared');
  await refused({ code: 'conflict', hint: expect.stringContaining('Close the other') });
  unlock();

  await withSqlite(file, (sqlite) => sqlite.exec('CREATE TABLE deleted_runs (clash)'));
  await refused({ code: 'journal_failed', message: expect.stringContaining('already exists') });
  await withSqlite(file, (sqlite) => sqlite.exec('DROP TABLE deleted_runs'));
  expect(await (await team.openHost()).events(run.run_id)).toEqual(run.events);
});
