import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';

test('chats are listed, searched, named, pinned and exported', async () => {
  const { muster } = await cliWithTeam(({ task }) => `On ${task}: 100% Öl`, { agents: ['solo'] });
  const chats = async (...args: string[]) =>
    JSON.parse((await muster('chats', 'team.yaml', ...args, '--json')).stdout);
  await muster('run', 'team.yaml', 'otters');
  await muster('run', 'team.yaml', 'seals');
  const [seals, otters] = await chats();
  expect([seals.title, otters.title]).toEqual(['seals', 'otters']);
  expect(await chats(otters.chat_id.slice(0, 8), '--name', 'River life', '--pin')).toMatchObject([
    { title: 'River life', pinned: true },
  ]);
  expect(await chats('--search', 'OTTERS: 100% öl')).toMatchObject([{ title: 'River life' }]);
  expect((await muster('chats', 'team.yaml', otters.chat_id, '--export')).stdout).toMatch(
    /^# River life\n[^]*\n\notters\n\n## solo\n\nOn otters/,
  );
  expect(await muster('chats', 'team.yaml', '--pin')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Name the chat'),
  });
});
