import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { ask, call, hang } from '../kit/scripted-model';
import { moduleWith } from '../kit/skill-driver';

const PAIR = { agents: ['pm', 'worker'], edges: ['pm>worker'] };

const CIRCLE = {
  agents: [
    { id: 'coder', name: 'Coder' },
    { id: 'reviewer', name: 'Reviewer' },
  ],
  edges: ['coder>reviewer', 'reviewer>coder'],
};

test('two agents that always delegate to each other are told once, and then the run names the cycle', async () => {
  const team = await startTeam(CIRCLE, ({ agent }) => [
    ask(agent === 'coder' ? 'reviewer' : 'coder', `Your turn ${team.model.calls.length}`),
  ]);
  expect(await team.run()).toMatchObject({
    status: 'failed',
    error: { code: 'cycle', message: 'Coder and Reviewer passed the same task back and forth 3 times.' },
  });
  expect(team.model.calls).toHaveLength(4);
  expect(team.model.calls.at(-1)!.results[0]).toContain('Do not pass it on again');
});

test('in constrained mode, the one who is told of a cycle has no way to go on with it', async () => {
  const team = await startTeam({ ...CIRCLE, model: { name: 'scripted-plain' } }, ({ agent, body }) =>
    body.format ? [ask(agent === 'coder' ? 'reviewer' : 'coder', 'Your turn')] : 'An answer',
  );
  const run = await team.run();
  expect(run).toMatchObject({ status: 'completed', answer: 'An answer' });
  expect(run.state.finished!.warnings).toContainEqual(expect.objectContaining({ code: 'cycle' }));
});

test('a circle of handoffs is named', async () => {
  const next: Record<string, string> = { a: 'b', b: 'c', c: 'a' };
  const edges = Object.entries(next).map(([from, to]) => `${from}>${to}:handoff`);
  const team = await startTeam({ agents: ['a', 'b', 'c'], edges }, ({ agent }) => [
    call('handoff', { target_agent_id: next[agent] }),
  ]);
  expect((await team.run()).error).toMatchObject({
    code: 'cycle',
    message: 'The task went round in a circle: b → c → a → b.',
  });
});

test('a repeated request is caught: a model that heeds the warning finishes, and one that does not is stopped', async () => {
  const team = await startTeam(PAIR, ({ agent, task, results }) => {
    if (agent === 'worker') return `Answer ${team.model.calls.length}`;
    return task === 'heed' && results.at(-1)?.includes('repetition') ? 'Done' : [ask('worker', 'The same')];
  });
  expect(await team.run('heed')).toMatchObject({ status: 'completed' });
  expect((await team.run('insist')).error).toMatchObject({
    code: 'repetition',
    message: 'pm sent worker the same request 4 times.',
  });
  expect(team.callsOf('worker')).toHaveLength(4);
});

test('in constrained mode, a lead that repeats itself is made to answer', async () => {
  const team = await startTeam({ ...PAIR, model: { name: 'scripted-plain' } }, ({ agent, body }) =>
    agent === 'pm' && body.format ? [ask('worker', 'The same')] : 'An answer',
  );
  expect(await team.run()).toMatchObject({ status: 'completed', answer: 'An answer' });
});

test('different requests that bring nothing new are stopped before max_rounds', async () => {
  const team = await startTeam(PAIR, ({ agent, results }) =>
    agent === 'pm'
      ? [ask('worker', `Look in drawer ${results.length}`)]
      : 'I am sorry, but I cannot find that anywhere at all.',
  );
  expect((await team.run()).error?.code).toBe('no_progress');
  expect(team.callsOf('pm').length).toBeLessThan(15);
});

test('honest repetition is left alone: a fix loop, and many items that are each "done"', async () => {
  const team = await startTeam(PAIR, ({ agent, results: { length } }) => {
    if (agent === 'worker') return 'done';
    return length < 12 ? [ask('worker', length % 2 ? 'Run the tests' : `Mend fault ${length}`)] : 'Finished';
  });
  const run = await team.run();
  expect([run.status, run.state.warnings.size]).toEqual(['completed', 0]);
});

test('max_depth ends a run, and says so', async () => {
  const sketch = { agents: ['a', 'b', 'c'], edges: ['a>b', 'b>c'], limits: { max_depth: 1 } };
  const deep = await startTeam(sketch, ({ agent }) => [ask(agent === 'a' ? 'b' : 'c', 'Deeper')]);
  expect((await deep.run()).error?.message).toContain('(max_depth): a → b → c');
  expect(deep.callsOf('c')).toEqual([]);
});

describe('Stop', () => {
  const workers = ['a', 'b', 'c', 'd'];
  const sketch = {
    agents: ['pm', 'manager', ...workers],
    edges: ['pm>manager', ...workers.map((id) => `manager>${id}`)],
    model: { concurrency: 3 },
  };

  test.each(['while three agents stream', 'before the first token'])(
    '%s closes every connection, and no new call starts',
    async (when) => {
      const team = await startTeam(sketch, (request) => {
        if (request.agent === 'pm') return [ask('manager', 'Spread it')];
        if (request.agent === 'manager') return workers.map((id) => ask(id, 'Work'));
        if (when === 'before the first token') return hang(request);
        return (async function* () {
          yield 'Working on';
          yield await hang(request);
        })();
      });
      const run_id = await team.start();
      await expect.poll(() => team.model.calls).toHaveLength(5);
      await expect.poll(async () => (await team.state(run_id)).tasks.size).toBe(6);
      if (when === 'while three agents stream') {
        await expect
          .poll(async () => (await team.api.call('run.streams', { run_id })).map(({ text }) => text))
          .toEqual(Array(3).fill('Working on'));
      }
      // The agents stay up, so it is Stop that closes their connections and not their exit.
      await team.api.call('team.activate', { path: team.path });
      await team.api.call('run.stop', { run_id });

      const run = await team.finish(run_id);
      expect(run.status).toBe('cancelled');
      expect(run.messages.filter(({ performative }) => performative === 'CANCEL')).toHaveLength(6);
      await expect.poll(() => team.model.calls.every(({ signal }) => signal.aborted)).toBe(true);
      expect((await team.registry()).map(({ load }) => load)).toEqual(Array(6).fill(0));
      await team.engine.close();
      expect(team.model.calls).toHaveLength(5);
    },
  );
});

test('a skill that hangs fails alone, and its waits for others do not count as its time', async () => {
  const files = {
    'skills/stuck.js': moduleWith('stuck', 'for (;;);'),
    'skills/patient.js': moduleWith('patient', `return context.model('Take your time');`),
  };
  const team = await startTeam(
    { agents: [{ id: 'pm', skills: ['stuck', 'patient'] }], limits: { max_skill_seconds: 4 } },
    async ({ agent, results }) => {
      if (agent === '') return sleep(4500, 'Slow but sure');
      return results.length > 0 ? results.join('\n') : [call('stuck'), call('patient')];
    },
    { files },
  );
  expect((await team.run()).answer).toMatch(/"timeout".*max_skill_seconds.*\nSlow but sure/);
});

test('a run that starts as its host closes is left interrupted, and holds nothing open', async () => {
  const team = await startTeam({ agents: ['pm'] }, () => undefined);
  await team.api.call('team.activate', { path: team.path });
  await team.pidOf('pm');
  const [started] = await Promise.all([
    team.engine.invoke('run.start', { team_path: team.path, prompt: 'Go' }),
    team.engine.close(),
  ]);
  expect(started).not.toMatchObject({ value: { status: 'running' } });
});
