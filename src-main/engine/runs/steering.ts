// What a person does to a run that is under way.
import { derivedId, replyTo } from '../../bus/ids';
import { compose, inform } from '../../domain/messages';
import { resolveAgent } from '../../domain/names';
import { fail, problem, valueOf } from '../../domain/problem';
import { decisionsFor, withPrefix } from '../../domain/run/approvals';
import { RunState } from '../../domain/run/run-state';
import { isWithAgent } from '../../domain/run/task';
import type { Store } from '../../journal/store';
import type { ParsedInput } from '../../protocol/api';
import { USER } from '../../protocol/hiacp';
import type { Handlers } from '../feature';
import type { ActiveRuns } from './active-runs';
import { grantsFor } from './grants';
import { Run } from './run';

/** With no agent named, a message is for the one that the user is talking to, or else for whoever is at work. */
function listenersOf(state: RunState, to: string | undefined): string[] {
  const atWork = [...state.openTasks]
    .filter((task) => isWithAgent(task) && task.agentId !== USER)
    .map(({ agentId }) => agentId);
  const { id } = valueOf(resolveAgent(to ?? state.start.to, [...state.agents.values()]));
  return id !== state.start.to || atWork.includes(id) || atWork.length === 0 ? [id] : [...new Set(atWork)];
}

function stop(run: Run): void {
  const error = problem('cancelled', 'Stopped by the user.', { retryable: true });
  if (!run.state.stopping) run.record({ type: 'run_stopping', status: 'cancelled', error });
  run.revisit(run.state.tasks.values());
}

function interject(run: Run, { text, to }: ParsedInput<'run.interject'>): void {
  if (run.state.finished)
    fail('run_not_active', 'The run has just ended.', { hint: 'Send it as a new message.' });
  for (const receiver_id of listenersOf(run.state, to)) {
    const envelope = {
      message_id: derivedId(run.id, run.state.lastSeq),
      conversation_id: run.id,
      sender_id: USER,
      receiver_id,
    };
    run.record({ type: 'message', message: compose(envelope, inform(text), Date.now()), via: 'user' });
  }
}

function answer(run: Run, { request_id, text }: ParsedInput<'run.answer'>): void {
  const question = run.state.tasks.get(request_id);
  if (question?.agentId !== USER) fail('not_found', `The run has no question "${request_id}".`);
  if (question.reply) fail('already_answered', 'That question is no longer open.');
  run.record({
    type: 'message',
    message: replyTo(question.request, 'final', inform(text), Date.now()),
    via: 'question',
  });
}

function respond(
  run: Run,
  { approval_id, decision, supplied, prefix }: ParsedInput<'approval.respond'>,
  store: Store,
): void {
  const { state } = run;
  const earlier = state.approvals.get(approval_id)?.decision;
  const approval = state.openApprovals().find((open) => open.approval_id === approval_id);
  if (!approval)
    fail(
      'already_answered',
      earlier ? `That approval was already answered: ${earlier}.` : 'That approval is no longer needed.',
    );
  const choices = decisionsFor(approval);
  if (!choices.includes(decision)) fail('bad_input', `This approval takes one of: ${choices.join(', ')}.`);
  if (decision === 'supply' && supplied === undefined)
    fail('bad_input', 'To supply a result, give its text.');
  const { prefixes = [] } = approval.preview;
  if (prefix !== undefined && (decision !== 'allow-always' || !prefixes.includes(prefix)))
    fail('bad_input', 'A prefix goes with allow-always, and is the first words of one plain command.', {
      hint: prefixes.length > 0 ? `Choose from: ${prefixes.join(', ')}.` : 'This approval has none.',
    });
  const covered = prefix === undefined ? approval.preview : withPrefix(approval.preview, prefix);
  if (decision === 'allow-always')
    for (const grant of grantsFor(state, approval.agent_id, approval.skill, covered))
      store.preferences.addGrant(grant);
  run.record({ type: 'approval_resolved', approval_id, decision, supplied });
}

export const STEERING: Handlers<
  'run.stop' | 'run.interject' | 'run.answer' | 'approval.respond',
  { runs: ActiveRuns; store: Store }
> = {
  'run.stop': ({ runs }, { run_id }) => runs.steer(run_id, stop),
  'run.interject': ({ runs }, input) => runs.steer(input.run_id, (run) => interject(run, input)),
  'run.answer': ({ runs }, input) => runs.steer(input.run_id, (run) => answer(run, input)),
  'approval.respond': ({ runs, store }, input) =>
    runs.steer(store.journal.runOfApproval(input.approval_id), (run) => respond(run, input, store)),
};
