import { expect, test } from 'vitest';
import { grammarFor } from '../../../src-main/models/embedded/grammar';
import { startTeam } from '../../kit/engine-driver';
import { type Reply, hang } from '../../kit/scripted-model';

const SKETCH = { agents: [{ name: 'Poet', job: 'Writes.', tools: 'none' }], flow: 'review', name: 'Poems' };

test('a sentence is read through a schema, mended, asked again, refused or called off', async () => {
  const replies: Reply[] = [];
  const { api, model, path } = await startTeam(
    { agents: ['pm', 'writer'], edges: ['pm>writer'] },
    (one) => replies.shift() ?? hang(one),
  );
  await api.call('settings.set', { default_model: { name: 'scripted-plain', base_url: model.url } });
  const describe = (ticket?: string) => api.call('describe.team', { sentence: 'A poet', ticket });
  const change = () => api.call('describe.change', { team_path: path, sentence: 'Add a checker' });

  replies.push(`Here:\n\`\`\`json\n${JSON.stringify({ ...SKETCH, flow: 'Review' })}\n\`\`\``);
  expect(await describe()).toEqual({ value: SKETCH, model: 'scripted-plain' });
  expect(grammarFor(model.calls[0]!.body.format)).toContain('in_order');
  replies.push('{"agents": []}', JSON.stringify(SKETCH));
  expect((await describe()).value).toEqual(SKETCH);
  replies.push('No.', '');
  await expect(describe()).rejects.toThrow('did not reply in the form');

  const details = { name: 'Checker', job: 'Checks.', tools: 'web', place: 'after', agent: 'writer' };
  replies.push('{"action": "add_agent"}', JSON.stringify(details));
  expect(await change()).toEqual({ value: { action: 'add_agent', ...details }, model: 'scripted' });
  expect(model.calls.at(-1)!.body.format.properties.agent.enum).toEqual(['pm', 'writer']);
  replies.push('{"action": "other"}');
  await expect(change()).rejects.toThrow('found no change');

  const calls = model.calls.length;
  const slow = describe('t');
  await expect.poll(() => model.calls.length).toBe(calls + 1);
  await api.call('cancel', { ticket: 't' });
  await expect(slow).rejects.toMatchObject({ problem: { code: 'cancelled' } });
  replies.push(JSON.stringify(SKETCH));
  expect((await describe()).value).toEqual(SKETCH);
});
