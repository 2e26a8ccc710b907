import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { planLines } from '../../../src-main/domain/features/plans';
import { textOf } from '../../../src-main/domain/messages';
import { isMadeByMuster } from '../../../src-main/domain/features/authorship';
import type { RunEvent } from '../../../src-main/protocol/events/events';
import { HAS_PYTHON } from '../../kit/processes';
import { runCheck } from '../../kit/run-check';
import { startProject } from './project-team';

const FILES = {
  'geo/circle.py':
    '"""Circles."""\n\n\ndef area(radius):\n    return 3 * radius\n\n\ndef unused():\n    return 0\n',
  'geo/shapes.py':
    'from geo.circle import area\n\n\nclass Can:\n    def __init__(self, radius):\n        self.radius = radius\n\n    def volume(self, height):\n        return area(self.radius) + height\n',
  'tests/test_shapes.py':
    'import unittest\nfrom geo.shapes import Can, area\n\n\nclass T(unittest.TestCase):\n    def test_area(self):\n        self.assertEqual(round(area(10)), 314)\n\n    def test_volume(self):\n        self.assertEqual(round(Can(1).volume(10)), 31)\n',
};
const plansOf = ({ events }: { events: RunEvent[] }) =>
  events.flatMap((event) =>
    event.type === 'plan_set' && event.agent_id === 'lead' ? planLines(event.steps).join('; ') : [],
  );
const block = (code: string) => `\`\`\`python\n${code}\n\`\`\``;

test.runIf(HAS_PYTHON)(
  'a small model is shown the code that fails, and only what helps is kept',
  async () => {
    const replies = [
      block('def area(radius):\n    return 4 * radius'),
      block('import math\n\ndef area(radius):\n    return math.pi * radius ** 2\n\nprint(area(1))'),
      block('def volume(self, height):\n    return 31'),
      'That one is right.',
      block('def volume(self, height):\n    return area(self.radius) * height'),
    ];
    const team = await startProject(
      ({ prompt }) => {
        if (prompt.endsWith('No comments, no tests.]')) return replies.shift() ?? 'No idea.';
        return prompt.includes('Answer from this code') ? 'It multiplies.' : 'The formula is wrong.';
      },
      FILES,
      { parameters: 3e9, choose: () => 'yes' },
    );
    const run = await team.run('Fix the tests.', { allow: ['*'] });
    expect(run.answer).toBe('Changed `geo/circle.py` and `geo/shapes.py`. The tests pass.');
    expect(isMadeByMuster(await team.state(run.run_id))).toBe(true);
    expect(plansOf(run)).toEqual([
      '[>] Have the coder do the work; [ ] Review the diff',
      '[>] Run the tests; [ ] Find the code; [ ] Change it, and test the change; [ ] Review the diff',
      '[x] Run the tests; [>] Find the code; [ ] Change it, and test the change; [ ] Review the diff',
      '[x] Run the tests; [x] Find the code; [>] Change it, and test the change; [ ] Review the diff',
      '[x] Run the tests; [x] Find the code; [x] Change it, and test the change; [>] Review the diff',
      '[x] Run the tests; [x] Find the code; [x] Change it, and test the change; [x] Review the diff',
    ]);
    expect(team.read('geo/circle.py')).toBe(
      FILES['geo/circle.py']
        .replace('def area', 'import math\n\ndef area')
        .replace('3 * radius', 'math.pi * radius ** 2'),
    );
    expect(team.read('geo/shapes.py')).toBe(FILES['geo/shapes.py'].replace('+ height', '* height'));
    const [first, second, third] = team.model.calls.filter((_, at) => at % 2).map(({ prompt }) => prompt);
    expect(first).toMatch(/def area[^]*round\(area\(10\)\), 314[^]*gives 30, but it must give 314/);
    expect(first).not.toMatch(/unused|run_command/);
    expect(second).not.toContain('4 * radius');
    expect(third).toMatch(/def volume[^]*def area/);
    expect(team.model.requests.at(-1)!.prompt).toMatch(
      /old code of geo.shapes.py[^]*\+ height[^]*new code of geo.shapes.py[^]*\* height/,
    );

    // The lead called no model, and is played all the same.
    const { api, path: team_path } = team;
    await api.call('check.create', {
      run_id: run.run_id,
      check: await api.call('check.draft', { run_id: run.run_id }),
    });
    const [check] = await api.call('check.list', { team_path });
    expect(await runCheck(api, { team_path, id: check!.id, offline: true })).toMatchObject({
      verdict: 'passed',
      drifts: [],
    });

    const explained = await team.run('What does volume do with the height that it is given by its caller?');
    expect(explained.answer).toBe('It multiplies.');
    // The lead only passed it on.
    expect(isMadeByMuster(await team.state(explained.run_id))).toBe(false);
    const turn = (prompt: string) => team.run(prompt, { allow: ['*'], chat_id: run.chat_id });
    expect((await turn('Rename geo/circle.py to geo/disc.py')).answer).toMatch(/^Moved .* The tests fail/);
    expect((await turn('Revert the change to shapes.py')).answer).toBe(
      'Took back the change to `geo/shapes.py`.',
    );
    expect((await turn('Take back your second change.')).answer).toBe(
      'Took back the change to `geo/circle.py`, `geo/disc.py`.',
    );
    const idle = await turn('Create a new file');
    expect(idle.state.finished!.warnings).toMatchObject([{ code: 'nothing_changed' }]);
    expect(idle.state.plans.get('lead')).toEqual([]);
    const failed = await team.run('Fix the tests.', { allow: ['*'] });
    expect(failed.error?.message).toMatch(
      /8 attempts\. The files are as they were\. The tests still fail: .*13 != 31/,
    );
    expect(plansOf(failed).at(-1)).toContain('[>] Change it');
  },
);

test("a request's parts are the plan, and one is taken back in another language", async () => {
  const team = await startProject(
    ({ prompt }) => JSON.stringify({ choice: prompt.includes('Which of its changes') ? 'second' : 'undo' }),
    { 'a.txt': 'A', 'b.txt': 'B' },
    { parameters: 3e9 },
  );
  const run = await team.run('Delete a.txt. Then rename b.txt to c.txt. Then delete d.txt.', {
    allow: ['*'],
  });
  expect(run.error?.message).toMatch(/^1\. Deleted a.txt[^]*2\. Moved[^]*Part 3 failed/);
  expect(plansOf(run)).toHaveLength(3);
  expect(plansOf(run)[2]).toBe('[x] Delete a.txt.; [x] rename b.txt to c.txt.; [>] delete d.txt.');
  expect(team.model.requests).toEqual([]);

  const undo = await team.run('Mach deine zweite Änderung rückgängig.', {
    allow: ['*'],
    chat_id: run.chat_id,
  });
  expect(undo.answer).toBe('Took back the change to `b.txt`, `c.txt`.');
  expect(isMadeByMuster(await team.state(undo.run_id))).toBe(true);
  expect(readdirSync(team.workspace)).toEqual(['b.txt']);
  expect(team.model.requests.map(({ body }) => body.messages.length)).toEqual([2, 2]);
});

test.runIf(HAS_PYTHON)(
  'a review sends work back only with a call that goes wrong, and a revision that changes nothing is warned of once',
  async () => {
    const given = ['2 * 3 = 6.0', '5'];
    const team = await startProject(
      ({ agent, prompt }) => {
        if (agent === 'coder')
          return block(`def twice(n):\n    return ${given.length > 1 ? '2 * n' : 'n * 2'}`);
        if (!prompt.includes('What does twice(3) give?')) return '{"call": "twice(3)", "value": "6"}';
        return JSON.stringify({
          steps: '',
          value: /adds|n \+ 2/.test(prompt) ? 'shown too much' : given.shift(),
        });
      },
      { 'twice.py': 'def twice(n):\n    return n + 2\n' },
      { parameters: 3e9, choose: () => 'no' },
    );
    const turn = async () => {
      const { answer, state } = await team.run('Fix twice, which adds.', { allow: ['*'] });
      expect(answer).toBe('Changed `twice.py`. No tests were found, so none were run.');
      return state;
    };
    expect((await turn()).finished!.warnings).toMatchObject([
      { message: expect.stringContaining('could show no fault') },
    ]);

    team.write('work/twice.py', 'def twice(n):\n    return n + 2\n');
    const { finished, tasks } = await turn();
    expect(finished!.warnings!.map(({ message }) => message)).toEqual([
      expect.stringMatching(/ so the first change stands\.$/),
    ]);
    const revision = [...tasks.values()].find(({ via }) => via === 'revise')!;
    expect(textOf(revision.request)).toContain('twice(3) should give 6, but seems to give 5.');
    expect(team.callsOf('coder')).toHaveLength(4);
  },
);

test.runIf(HAS_PYTHON)(
  'a new function is added after the last of the file that the request names',
  async () => {
    const added = 'def diameter(radius):\n    return 2 * radius';
    const replies = [block('def unused():\n    return 1'), block(added)];
    const { 'geo/circle.py': circle } = FILES;
    const team = await startProject(
      () => replies.shift() ?? 'No idea.',
      { 'geo/circle.py': circle },
      { parameters: 3e9, choose: () => 'yes' },
    );
    const run = await team.run('Add a function diameter(radius) to geo/circle.py.', { allow: ['*'] });
    expect(run.answer).toMatch(/^Changed `geo.circle.py`/);
    expect(team.read('geo/circle.py')).toBe(`${circle}\n\n${added}\n`);
  },
);
