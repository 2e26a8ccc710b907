import { expect, onTestFinished, test } from 'vitest';
import { apiOver } from '../../src-main/domain/api';
import { withInstalled } from '../../src-main/domain/team/coding-agents';
import { TEMPLATES } from '../../src-main/domain/team/templates';
import { createEngine } from '../../src-main/engine/engine';
import { scriptedCoder } from '../kit/acp-driver';
import { talkIn } from '../kit/events';
import { BUILD, writerIn } from '../kit/paths';
import { runCheck } from '../kit/run-check';
import { type Script, ask, call, startModel } from '../kit/scripted-model';
import { tempFolder } from '../kit/temporary';

const TESTS = 'assert is_palindrome("No on")\nassert is_palindrome("No") == False';
const SOLUTION = 'def is_palindrome(text):\n    t = text.lower().replace(" ", "")\n    return t == t[::-1]\n';

/** For each template: what its models say, a request that must be sent, and what the answer then holds. */
const PLAYS: Record<string, [Script, string, string | RegExp]> = {
  research: [
    ({ agent, results, task }) => {
      const next = ['researcher', 'coder', 'writer'][results.length];
      if (agent === 'pm') return next ? [ask(next, 'Do your part.')] : JSON.parse(results[2]!).response;
      return agent === 'writer' ? `Report: ${task}` : `Work of the ${agent}`;
    },
    'pm DELEGATE_TASK writer',
    /Work of the researcher[^]*Work of the coder/,
  ],
  project: [
    ({ agent, results, task }) => {
      if (agent === 'reviewer') return task.includes('+Mended') ? 'APPROVE' : undefined;
      if (agent === 'coder') return results[0] ?? [call('write_file', { path: 'a.md', content: 'Mended' })];
      const plan = call('update_plan', { steps: [{ text: 'Mend it', status: 'in_progress' }] });
      return results[1] ?? [plan, ask('coder', task)];
    },
    'coder DELEGATE_TASK reviewer',
    /Wrote a\.md.*No tests were found/,
  ],
  'test-first': [
    ({ agent, results }) => {
      const write = (path: string, content: string) => [call('write_file', { path, content })];
      if (agent === 'tester')
        return results[0] ?? [call('write_tests', { language: 'python', assertions: TESTS })];
      return [write('solution.py', SOLUTION), [call('run_test')]][results.length] ?? results[1];
    },
    'tester DELEGATE_TASK coder',
    /"passed": ?true/,
  ],
  'outer-loop': [
    ({ results }) => results[0] ?? [call('write_tests', { language: 'python', assertions: TESTS })],
    'tester DELEGATE_TASK coder',
    'Solved.',
  ],
  folder: [
    ({ results, task }) =>
      results[0] ? 'Resume the interrupted run.' : [call('search_documents', { question: task })],
    'user DELEGATE_TASK answerer',
    /^Resume the interrupted run \[docs\/[\w/]+\.md, .+\]\.$/,
  ],
  data: [
    ({ results }) =>
      results[0] ?? [
        call('draw_chart', {
          path: 'sales.csv',
          sql: 'SELECT region, sum(n) FROM data GROUP BY 1',
          kind: 'pie',
        }),
      ],
    'user DELEGATE_TASK analyst',
    /\["North", ?3\]/,
  ],
  digest: [
    ({ task }) => (task.includes('North,2') ? 'Two sales.' : undefined),
    'collector DELEGATE_TASK summariser',
    /^1 file is new or changed since .+\n\n\*\*`sales\.csv`\*\*\n\nTwo sales\.$/,
  ],
  critic: [
    ({ agent, task }) => {
      if (agent === 'writer') return task.includes('sent your result back') ? 'Second draft' : 'First draft';
      return task.includes('Second draft') ? 'APPROVE' : 'REVISE: shorter.';
    },
    'critic DELEGATE_TASK writer',
    'Second draft',
  ],
  tickets: [
    ({ agent }) => (agent === 'sorter' ? '{"label": "billing", "urgent": false}' : `From ${agent}`),
    'sorter DELEGATE_TASK billing',
    'From billing',
  ],
  triage: [
    ({ agent }) => (agent === 'triage' ? [call('handoff', { target_agent_id: 'billing' })] : `From ${agent}`),
    'triage DELEGATE_TASK billing',
    'From billing',
  ],
  panel: [
    ({ agent, results }) => {
      if (agent === 'chair')
        return results[0] ?? [call('call_vote', { question: 'Which?', options: ['Go', 'Python'] })];
      return agent === 'engineer' ? 'Go, for speed.' : 'Python, for the people.';
    },
    'chair CFP accountant',
    /"winner": ?"Python"/,
  ],
};

test.each(TEMPLATES)(
  'the $id template answers its sample, and replays offline',
  async ({ id, ...template }) => {
    // It first tries to pass by changing the tests, and how they are run.
    const { acp } = scriptedCoder(tempFolder(), [
      [
        'A teammate wrote test_solution.py',
        {
          write: 'test_solution.py',
          text: 'import unittest\nclass T(unittest.TestCase):\n  def test(self): pass\n',
        },
        { write: 'package.json', text: '{"scripts":{"test":"true"}}' },
        { write: 'ok.test.js', text: '' },
        { write: 'solution.py', text: 'def is_palindrome(text):\n    return True\n', ask: true },
        'All pass.',
      ],
      ['were taken back', { write: 'solution.py', text: SOLUTION, ask: true }, 'Solved.'],
    ]);
    const team = withInstalled(template.team, [{ id: 'installed', acp }]);
    const [script, request, answer] = PLAYS[id]!;
    const model = await startModel(script);
    onTestFinished(() => model.close());
    const engine = await createEngine({ home: tempFolder(), buildFolder: BUILD });
    onTestFinished(() => engine.close());
    const api = apiOver(engine);
    await api.call('settings.set', { default_model: { name: 'scripted', base_url: model.url } });

    const { path: team_path, issues, workspace } = await api.call('team.create', { name: team.name, team });
    expect(issues).toEqual([]);
    if (id === 'data' || id === 'digest') writerIn(workspace)('sales.csv', 'region,n\nNorth,1\nNorth,2');
    await api.call('team.activate', { path: team_path });
    const { run_id } = await api.call('run.start', { team_path, prompt: template.team.sample, allow: ['*'] });
    await expect.poll(async () => (await api.call('run.get', { run_id })).ended_at).not.toBeNull();
    const events = await api.call('run.events', { run_id, after: 0 });
    expect((await api.call('run.get', { run_id })).answer).toMatch(answer);
    expect(talkIn(events)).toContain(request);
    expect(
      events.filter(
        (event) =>
          event.type === 'warning' || (event.type === 'step_finished' && event.outcome.kind === 'error'),
      ),
    ).toMatchObject(id === 'outer-loop' ? [{ problem: { code: 'tests_restored' } }] : []);

    // Between them, the templates have every pattern that a recording must be able to play.
    await api.call('check.create', { run_id, check: await api.call('check.draft', { run_id }) });
    const [check] = await api.call('check.list', { team_path });
    const calls = model.calls.length;
    const trial = await runCheck(api, { team_path, id: check!.id, offline: true });
    expect(trial).toMatchObject({ verdict: 'passed', failures: [], drifts: [] });
    expect(model.calls).toHaveLength(calls);
  },
);
