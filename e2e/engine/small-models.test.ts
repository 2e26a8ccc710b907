// What constrained mode and `relay` do for a small model.
import { expect, test } from 'vitest';
import { bench } from '../support/engine-bench';
import { ask, call, gate } from '../support/scripted-model';

const SMALL = { model: { name: 'scripted-plain' } };
const PAIR = { agents: ['pm', 'worker'], edges: ['pm>worker'], ...SMALL };
const files = {
  'skills/price.js': `export default {
    name: 'price', description: 'Finds a price.', effect: 'read',
    parameters: { type: 'object', properties: { item: { type: 'string' } }, required: ['item'] },
    execute({ item }) { if (item !== 'tea') throw new Error('No such item.'); return 'Tea costs 3.'; },
  };`,
};

test('calls are chosen in a growing prompt, and the answer is written from the results and the task alone', async () => {
  const team = await bench(PAIR, ({ agent, results }) => {
    if (agent === 'worker') return 'The facts';
    return results.length === 0 ? [ask('worker', 'Find them')] : `From ${results[0]}`;
  });
  expect((await team.run('Report')).answer).toBe('From The facts');
  const [first, second, last] = team.callsOf('pm').map(({ body }) => body.messages);
  expect(second.slice(0, first.length)).toEqual(first);
  expect(last.map(({ content }: any) => content)).toEqual([
    'You are pm (id: pm).',
    'Result of worker ("Find them"):\nThe facts',
    'Report',
  ]);
});

test('a call that is doubled, or said again after it succeeded, is made once', async () => {
  const team = await bench(PAIR, ({ agent, body }) =>
    agent === 'pm' && body.format ? [ask('worker', 'Go'), ask('worker', 'Go')] : 'Done',
  );
  const run = await team.run();
  expect(run.answer).toBe('Done');
  expect(team.callsOf('worker')).toHaveLength(1);
  expect(run.state.root!.children).toHaveLength(1);
});

test('a teammate whose id is a tool’s name can still be asked', async () => {
  const team = await bench(
    { agents: ['pm', 'answer'], edges: ['pm>answer'], ...SMALL },
    ({ agent, results }) => {
      if (agent === 'answer') return '42';
      return results[0] ?? [call('send_collaboration_request', { target_agent_id: 'Answer', task: 'Go' })];
    },
  );
  expect((await team.run()).answer).toBe('42');
  expect(JSON.stringify(team.callsOf('pm')[0]!.body.format)).toContain('send_collaboration_request');
});

test.each(['scripted', 'scripted-plain'])('on %s, a relay answers with its skill’s outcome', async (name) => {
  const team = await bench(
    { agents: [{ id: 'clerk', skills: ['price'], relay: true }], model: { name } },
    ({ task, results }) => [
      call('price', task === 'slip' && results.length === 0 ? {} : { item: task === 'gin' ? task : 'tea' }),
    ],
    { files },
  );
  expect((await team.run('tea')).answer).toBe('Tea costs 3.');
  expect(team.model.calls).toHaveLength(1);
  expect(await team.run('gin')).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('No such item.') },
  });
  expect((await team.run('slip')).answer).toBe('Tea costs 3.');
});

test('after a relay finds nothing, the schema offers the other relays and no answer', async () => {
  const clerks = ['drinks', 'food'].map((id) => ({ id, skills: ['price'], relay: true }));
  const team = await bench(
    { agents: ['pm', ...clerks], edges: ['pm>drinks', 'pm>food'], ...SMALL },
    ({ agent, task, results }) => {
      if (agent !== 'pm') return [call('price', { item: task })];
      return [[ask('food', 'gin')], [ask('drinks', 'tea')]][results.length] ?? results.join(' ');
    },
    { files },
  );
  expect((await team.run()).answer).toMatch(/^Failed: .*No such item\. Tea costs 3\.$/);
  const offered = team
    .callsOf('pm')
    .map(({ body }) => body.format?.items.anyOf.flatMap((branch: any) => branch.properties.name.enum));
  const all = ['drinks', 'food', 'answer'];
  expect(offered).toEqual([all, ['drinks'], all, undefined]);
});

test('a relay that found nothing is not asked the same again', async () => {
  const team = await bench(
    { agents: ['pm', { id: 'food', skills: ['price'], relay: true }], edges: ['pm>food'], ...SMALL },
    ({ agent, task, body }) => {
      if (agent !== 'pm') return [call('price', { item: task })];
      return body.format ? [ask('food', 'gin')] : 'We have no gin.';
    },
    { files },
  );
  expect((await team.run()).answer).toBe('We have no gin.');
  expect(team.callsOf('food')).toHaveLength(1);
});

test('a handoff does not get round a required teammate', async () => {
  const edges = [{ from: 'pm', to: 'checker', required: true }, 'pm>other:handoff'];
  const handoff = [call('handoff', { target_agent_id: 'other' })];
  const team = await bench({ agents: ['pm', 'checker', 'other'], edges }, ({ agent, results }) => {
    if (agent !== 'pm') return agent;
    return results.length === 1 ? [ask('checker', 'Check')] : handoff;
  });
  expect((await team.run()).answer).toBe('other');
  expect(team.callsOf('pm')[1]!.results[0]).toContain('You must ask checker first');
  expect(team.callsOf('checker')).toHaveLength(1);
});

test('a model that will not ask a required teammate fails soon, and says so', async () => {
  const edges = [{ from: 'pm', to: 'checker', required: true }];
  const team = await bench({ agents: ['pm', 'checker'], edges }, () => 'I know it myself.');
  expect((await team.run()).error?.message).toContain('keeps answering without asking checker');
  expect(team.callsOf('pm')).toHaveLength(4);
});

test('a message that the user adds in the last round is read, and the task still ends with an answer', async () => {
  const added = gate();
  const team = await bench({ agents: ['pm'], limits: { max_rounds: 1 } }, async ({ prompt }) => {
    await added.opened;
    return prompt.includes('In French') ? 'Bonjour' : 'Hello';
  });
  const run_id = await team.start();
  await expect.poll(() => team.model.calls).toHaveLength(1);
  await team.api.call('run.interject', { run_id, text: 'In French' });
  added.open();
  expect((await team.finish(run_id)).answer).toBe('Bonjour');
});
