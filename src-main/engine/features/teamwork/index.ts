import { noteWritesOf, notesOf, tally, votesOf } from '../../../domain/features/teamwork';
import { asText, isSuccess, textOf } from '../../../domain/messages';
import { fail, refuseIf } from '../../../domain/problem';
import { type Task, chainOf } from '../../../domain/run/task';
import { readChoice } from '../../../domain/run/verdict';
import { limitsOf, nameOf } from '../../../domain/team/agents';
import type { Ballot } from '../../../protocol/events/vote';
import { MAX } from '../../../protocol/limits';
import type { Agent } from '../../../protocol/team/team';
import type { Feature } from '../../feature';
import type { CallHandlers } from '../../runs/hooks';
import { checkAbility } from '../../runs/rules/permissions';

const HELPER_INSTRUCTIONS = 'Do the one task that you are given, and answer with its result.';

/** A helper has its parent's model and skills, and nothing else of it: no edges, instructions or conversation. */
function helperOf(parent: Agent, number: number, mayStartHelpers: boolean): Agent {
  const { model, skills, skill_settings, color } = parent;
  return {
    id: `${parent.id}/helper-${number}`,
    name: `${nameOf(parent)}'s helper ${number}`,
    instructions: HELPER_INSTRUCTIONS,
    abilities: mayStartHelpers ? ['helpers'] : [],
    model,
    skills,
    skill_settings,
    color,
  };
}

/** A peer that has no PROPOSE can vote with an INFORM that names an option. */
function ballotOf({ agentId: agent_id, reply }: Task, options: string[]): Ballot {
  if (!reply || !isSuccess(reply))
    return { agent_id, choice: null, reason: reply ? textOf(reply) : 'No answer.' };
  const said = textOf(reply);
  const choice = options.includes(said) ? said : (readChoice(said, options) ?? null);
  return { agent_id, choice, reason: asText(reply.content.reason ?? said) };
}

const CALLS: CallHandlers<'start_helpers' | 'close_vote' | 'read_notes' | 'write_note'> = {
  start_helpers({ run, task, brief }, { key, count }) {
    const { state } = run;
    refuseIf(checkAbility(state, task.agentId, 'helpers'));
    const { max_helpers, max_helper_depth } = limitsOf(state.start.team);
    const keys = Array.from(
      { length: Math.min(count, max_helpers + 1) },
      (_, at) => `${task.id}/${key}/${at}`,
    );
    const started = new Map([...state.helpers].map(([id, helper]) => [helper.key, id]));
    const left = max_helpers - state.helpers.size;
    if (keys.filter((one) => !started.has(one)).length > left) {
      fail(
        'limit_reached',
        `A run may start ${max_helpers} helpers (max_helpers), and ${left} are left. Do the rest yourself.`,
      );
    }
    const depth = chainOf(task).filter(({ via }) => via === 'helper').length + 1;
    return keys.map((one) => {
      const agent = helperOf(brief.agent, state.helpers.size + 1, depth < max_helper_depth);
      if (!started.has(one)) run.record({ type: 'agent_joined', agent, parent: task.agentId, key: one });
      return started.get(one) ?? agent.id;
    });
  },

  close_vote({ run, task }, { step_id, rules, request_ids }) {
    refuseIf(checkAbility(run.state, task.agentId, 'vote'));
    const closed = votesOf(run.state).find((vote) => vote.task_id === task.id && vote.step_id === step_id);
    if (closed) return closed.tally;
    const calls = task.children.filter(({ id, via }) => via === 'vote' && request_ids.includes(id));
    const result = tally(
      rules,
      calls.map((call) => ballotOf(call, rules.options)),
    );
    run.record({
      type: 'vote_closed',
      task_id: task.id,
      step_id,
      agent_id: task.agentId,
      rules,
      tally: result,
    });
    return result;
  },

  read_notes({ run, task }) {
    refuseIf(checkAbility(run.state, task.agentId, 'notes'));
    return Object.fromEntries([...notesOf(run.state)].map(([key, { text }]) => [key, text]));
  },

  write_note({ run, task }, { step_id, key, text }) {
    const [notes, writes] = [notesOf(run.state), noteWritesOf(run.state)];
    refuseIf(checkAbility(run.state, task.agentId, 'notes'));
    if (text.length > MAX.noteChars)
      fail('too_large', `A note may have at most ${MAX.noteChars} characters.`);
    if (notes.size >= MAX.notes && !notes.has(key))
      fail('too_large', `A run may have at most ${MAX.notes} notes. Replace one.`);
    if (writes.some((one) => one.task_id === task.id && one.step_id === step_id)) return null;
    if (writes.length >= MAX.noteWrites)
      fail('limit_reached', `A run may write its notes at most ${MAX.noteWrites} times.`);
    run.record({ type: 'note_written', task_id: task.id, step_id, agent_id: task.agentId, key, text });
    return null;
  },
};

/** Helpers, votes and shared notes. */
export const teamwork = (): Feature => ({ commands: {}, calls: CALLS });
