import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeInvitation, encodeInvitation } from '../../src-main/bus/remote/keys';
import { cliDriver } from '../kit/cli-driver';
import { invite, startRelay } from '../kit/clients/wire';
import { startTeam } from '../kit/engine-driver';
import { ROOT } from '../kit/paths';
import { ask } from '../kit/scripted-model';
import { venvPython } from '../python/venv';

test('the pyzmq example joins, answers through a broken connection, and ends when it is revoked', async () => {
  const b = await startTeam({ agents: ['pm'] }, ({ results }) =>
    results[0] ? `It has ${JSON.parse(results[0]).response}.` : [ask('counter', 'one two three')],
  );
  const { text, port } = await invite(b, 'counter');
  const relay = await startRelay(port);
  const relayed = encodeInvitation({ ...decodeInvitation(text), port: Number(relay.address.split(':')[1]) });
  const agent = cliDriver().launch(await venvPython(), [join(ROOT, 'examples/remote/agent.py'), relayed]);
  await agent.shows('stdout', /Joined Test team/);
  const found = await b.api.call('registry.search', { team_path: b.path, capability_name: 'count_words' });
  expect(found.agents).toMatchObject([{ agent_id: 'counter' }]);
  expect((await b.run()).answer).toBe('It has 3 words.');

  relay.isCut = true;
  const run_id = await b.start('a b c d', { to: 'counter' });
  await expect.poll(() => relay.lost).toBeGreaterThan(500);
  relay.heal();
  expect(await b.finish(run_id)).toMatchObject({
    answer: '4 words',
    talk: ['user DELEGATE_TASK counter', 'counter INFORM user'],
  });

  await b.api.call('network.revoke', { team_path: b.path, agent_id: 'counter' });
  expect(await agent.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('revoked') });
});
