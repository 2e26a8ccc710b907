import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { RunState } from '../../src-main/domain/run/run-state';
import type { RunEvent } from '../../src-main/protocol/events/events';
import { startTeam } from '../kit/engine-driver';
import { journalOf } from '../kit/journal';
import { type Script, ask, broken, call } from '../kit/scripted-model';

// The lead starts a helper, and then three branches at once: a writing skill and a review; a handoff to an agent
// that fails, whose backup feeds a pipeline; and a vote.
const TEAM = {
  agents: [
    { id: 'pm', abilities: ['helpers', 'notes'] },
    { id: 'writer', skills: ['append'] },
    { id: 'chair', abilities: ['vote'] },
    'critic',
    'desk',
    'flaky',
    'spare',
    'editor',
  ],
  edges: [
    'pm>writer',
    'writer>critic:review',
    'pm>desk',
    'desk>flaky:handoff',
    'flaky>spare:backup',
    'spare>editor:next',
    'pm>chair',
    'chair>critic',
    'chair>editor',
  ],
};

const APPEND = `import { appendFileSync } from 'node:fs';
  export default { name: 'append', description: '.', effect: 'write', async execute(_, context) {
    await context.model('Phrase it');
    appendFileSync('log.txt', 'line\\n');
    return 'Appended';
  } };`;

const script: Script = ({ agent, task, results }) => {
  if (task.includes('Vote for')) return 'Tea';
  switch (agent) {
    case 'pm':
      if (results.length === 0)
        return [call('delegate_task', { goal: 'Plan' }), call('write_note', { key: 'k', text: 't' })];
      return results.length === 2
        ? ['writer', 'desk', 'chair'].map((id) => ask(id, 'Go'))
        : results.join('\n');
    case 'writer':
      if (task.includes('sent your result back')) return 'Second draft';
      return results.length === 0 ? [call('append')] : `First draft: ${results[0]}`;
    case 'critic':
      return task.includes('First draft') ? 'REVISE: more' : 'APPROVE';
    case 'desk':
      return [call('handoff', { target_agent_id: 'flaky' })];
    case 'flaky':
      return broken;
    case 'chair':
      return results[0] ?? [call('call_vote', { question: 'Which?', options: ['Tea', 'Coffee'] })];
    default:
      return `<${agent}>`;
  }
};

/** The model calls that these events have as finished, as `task step`. A skill's own are told apart. */
function finishedCalls(events: RunEvent[]) {
  return [...RunState.from(events).tasks.values()].flatMap((task) =>
    [...task.steps.values()]
      .filter(({ input, outcome }) => input?.kind === 'model' && outcome)
      .map(({ id }) => ({ key: `${task.id} ${id}`, agent: id.includes('/') ? '' : task.agentId })),
  );
}

test(
  'a branching run resumes from every prefix of its journal, to the same result',
  { timeout: 400_000 },
  async () => {
    const team = await startTeam(TEAM, script, { files: { 'skills/append.js': APPEND, 'work/log.txt': '' } });
    const log = join(team.workspace, 'log.txt');
    await team.api.call('team.activate', { path: team.path });
    let unknownOutcomes = 0;
    /** Plays the person, who looks at the file to learn what a cut-off call did. */
    async function attend(run_id: string) {
      const look = async () => {
        for (const { approval_id, kind } of await team.api.call('approval.list', {})) {
          unknownOutcomes += Number(kind === 'unknown_outcome');
          const decision =
            kind === 'permission' ? 'allow-once' : readFileSync(log, 'utf8') ? 'supply' : 'retry';
          await team.api.call('approval.respond', { approval_id, decision, supplied: 'Appended' });
        }
        return (await team.api.call('run.get', { run_id })).ended_at;
      };
      await expect.poll(look, { interval: 5 }).not.toBeNull();
      return team.finish(run_id);
    }
    const whole = await attend(await team.start());
    const { run_id } = whole;
    expect(whole.answer).toMatch(/Second draft[^]*<editor>[^]*decided/);
    const prompts = new Set(team.model.calls.map(({ prompt }) => prompt));
    const wroteAt = whole.events.findIndex(
      (event) => event.type === 'step_finished' && event.step_id.includes('/'),
    );

    const sqlite = new DatabaseSync(journalOf(team.home), { timeout: 10_000 });
    onTestFinished(() => sqlite.close());
    for (let length = 1; length < whole.events.length; length++) {
      const prefix = whole.events.slice(0, length);
      sqlite.exec(`BEGIN IMMEDIATE; DELETE FROM events; DELETE FROM feed WHERE seq > ${length}`);
      const insert = sqlite.prepare('INSERT INTO events VALUES (1, ?, ?, ?)');
      for (const { seq, at, ...body } of prefix) insert.run(seq, at, JSON.stringify(body));
      sqlite.exec(
        `UPDATE runs SET last_seq = ${length}, status = 'running', ended_at = NULL, owner = NULL; COMMIT`,
      );
      writeFileSync(log, length > wroteAt ? 'line\n' : '');
      team.model.calls.length = 0;

      await team.api.call('run.resume', { run_id });
      const resumed = await attend(run_id);

      const where = `after event ${length}, ${prefix.at(-1)!.type}`;
      const done = new Set(finishedCalls(prefix).map(({ key }) => key));
      const left = finishedCalls(whole.events).filter(({ key }) => !done.has(key));
      expect(resumed.answer, where).toBe(whole.answer);
      expect(resumed.talk.toSorted(), where).toEqual(whole.talk.toSorted());
      expect(team.model.calls.map(({ agent }) => agent).toSorted(), where).toEqual(
        left.map(({ agent }) => agent).toSorted(),
      );
      expect(
        team.model.calls.map(({ prompt }) => prompt).filter((prompt) => !prompts.has(prompt)),
        where,
      ).toEqual([]);
      expect(readFileSync(log, 'utf8'), where).toBe('line\n');
    }
    expect(whole.events.length).toBeGreaterThan(90);
    expect(unknownOutcomes).toBeGreaterThan(1);
  },
);
