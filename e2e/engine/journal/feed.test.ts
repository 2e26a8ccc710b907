import { expect, test } from 'vitest';
import { Maintenance } from '../../../src-main/engine/maintenance';
import { finishClosing } from '../../../src-main/journal/closing';
import { startTeam } from '../../kit/engine-driver';
import { damageRootOf } from '../../kit/journal';
import { BUILD } from '../../kit/paths';

const ALL = { after: 0, limit: 200 };

test('the feed pages long texts whole, hides untrusted teams, and rises past a repair', async () => {
  const long = '語'.repeat(800_000);
  const team = await startTeam({ agents: ['pm'] }, ({ task }) =>
    task === 'Short'
      ? 'Hi'
      : (async function* () {
          yield long;
        })(),
  );
  await team.api.call('team.activate', { path: team.path });
  await team.run('First');
  await team.run('Second');
  const page = await team.api.call('feed.read', ALL);
  expect(page.map((entry) => 'content' in entry && entry.content.length)).toEqual([5, long.length, 6]);
  expect(await team.api.call('feed.read', { ...ALL, after: 3 })).toHaveLength(1);

  await team.api.call('team.remove', { path: team.path });
  await team.api.call('team.open', { path: team.path });
  expect(await team.api.call('feed.read', ALL)).toEqual([]);
  expect(await team.api.call('feed.teams', {})).toEqual([]);
  await team.api.call('team.open', { path: team.path, trust: true });
  await team.engine.close();
  await finishClosing();

  await damageRootOf(team.home, 'feed');
  expect(await new Maintenance(team.home, BUILD).perform('repair')).toMatchObject({ sound: false, whole: 2 });
  const host = await team.openHost();
  const [first] = await host.api.call('feed.read', ALL);
  expect(first).toMatchObject({ content: 'First' });
  expect(first!.cursor).toBeGreaterThan(4);
  const after = await host.api.call('feed.head', {});
  await host.run('Short');
  expect(await host.api.call('feed.read', { ...ALL, after })).toMatchObject([
    { role: 'user' },
    { content: 'Hi' },
  ]);
});
