import { expect, test } from 'vitest';
import { textOf } from '../../../src-main/domain/messages';
import { startTeam } from '../../kit/engine-driver';
import { type ModelCall, ask, call, callThenAnswer, gate } from '../../kit/scripted-model';

const ASKER = { agents: ['pm', { id: 'clerk', abilities: ['ask_user'] }], edges: ['pm>clerk'] };
const script = (request: ModelCall) =>
  callThenAnswer(
    request,
    request.agent === 'pm' ? ask('clerk', 'Find out') : call('ask_user', { question: 'Which colour?' }),
  );

test('a question waits through a restart, and is answered once', async () => {
  const team = await startTeam(ASKER, script);
  const run_id = await team.start();
  await expect
    .poll(async () => (await team.state(run_id)).openQuestions().map(({ request }) => textOf(request)))
    .toEqual(['Which colour?']);
  await team.engine.close();

  const host = await team.openHost();
  expect((await host.api.call('run.get', { run_id })).status).toBe('paused');
  const answer = { run_id, request_id: (await host.state(run_id)).openQuestions()[0]!.id, text: 'Green' };
  await host.api.call('run.answer', answer);
  await expect(host.api.call('run.answer', { ...answer, text: 'Red' })).rejects.toMatchObject({
    problem: { code: 'already_answered' },
  });
  await host.api.call('run.resume', { run_id });
  expect((await host.finish(run_id)).answer).toContain('Green');
  expect(team.model.calls).toHaveLength(4);
});

test('a message that comes while the answer is being written is still read', async () => {
  const added = gate();
  const team = await startTeam({ agents: ['pm'] }, async ({ prompt }) => {
    await added.opened;
    return prompt.includes('In French') ? 'Bonjour' : 'Hello';
  });
  const run_id = await team.start('Greet me');
  await expect.poll(() => team.model.calls).toHaveLength(1);
  await team.api.call('run.interject', { run_id, text: 'In French' });
  added.open();
  const { answer, state } = await team.finish(run_id);
  expect([answer, state.warnings.size]).toEqual(['Bonjour', 0]);
  await expect(team.api.call('run.interject', { run_id, text: 'Late' })).rejects.toMatchObject({
    problem: { code: 'run_not_active' },
  });
});

test.each([
  ['its agent has nothing more to do', 'clerk'],
  ['the run is stopped first', 'pm'],
])('the user is told of a message that goes unread because %s', async (_, to) => {
  const added = gate();
  const team = await startTeam(ASKER, () => added.opened.then(() => 'Hello'));
  const run_id = await team.start();
  await expect.poll(() => team.model.calls).toHaveLength(1);
  await team.api.call('run.interject', { run_id, text: 'In French', to });
  if (to === 'pm') await team.api.call('run.stop', { run_id });
  added.open();
  expect((await team.finish(run_id)).events.filter(({ type }) => type === 'warning')).toMatchObject([
    {
      problem: {
        code: 'message_unread',
        message: `The run ended before ${to} read your message "In French".`,
      },
    },
  ]);
});
