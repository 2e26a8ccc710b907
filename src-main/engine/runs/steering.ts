// What a person does to a run. Only the run's owner can write it, so these go to whichever host that is.
import { derivedId, replyTo } from '../../bus/ids';
import { compose, inform } from '../../domain/messages';
import { resolveAgent } from '../../domain/names';
import { ProblemError, fail, problem } from '../../domain/problem';
import { decisionsFor } from '../../domain/run/approvals';
import { RunState } from '../../domain/run/run-state';
import { isWithAgent } from '../../domain/run/task';
import type { ParsedInput } from '../../protocol/api';
import type { OpenApproval } from '../../protocol/events/approval';
import { USER } from '../../protocol/hiacp';
import type { Context, Handlers, Prefixed } from '../feature';
import { DEBUG_ACTIONS } from '../features/debugger';
import { grantsFor } from './grants';
import { refuseImported } from './imported';
import { Run } from './run';

type Steering = 'run.stop' | 'run.interject' | 'run.answer' | 'approval.respond' | Prefixed<'debug'>;

/** With no agent named, a message is for the one that the user is talking to, or else for whoever is at work. */
function listenersOf(state: RunState, to: string | undefined): string[] {
  const atWork = [...state.openTasks]
    .filter((task) => isWithAgent(task) && task.agentId !== USER)
    .map(({ agentId }) => agentId);
  const found = resolveAgent(to ?? state.start.to, [...state.agents.values()]);
  if (!found.ok) throw new ProblemError(found.problem);
  const { id } = found.value;
  return id !== state.start.to || atWork.includes(id) || atWork.length === 0 ? [id] : [...new Set(atWork)];
}

const ACTIONS: { [Name in Steering]: (run: Run, input: ParsedInput<Name>, context: Context) => void } = {
  ...DEBUG_ACTIONS,

  'run.stop'(run) {
    const error = problem('cancelled', 'Stopped by the user.', { retryable: true });
    if (!run.state.stopping) run.record({ type: 'run_stopping', status: 'cancelled', error });
    run.revisit(run.state.tasks.values());
  },

  'run.interject'(run, { text, to }) {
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
  },

  'run.answer'(run, { request_id, text }) {
    const question = run.state.tasks.get(request_id);
    if (question?.agentId !== USER) fail('not_found', `The run has no question "${request_id}".`);
    if (question.reply) fail('already_answered', 'That question is no longer open.');
    run.record({
      type: 'message',
      message: replyTo(question.request, 'final', inform(text), Date.now()),
      via: 'question',
    });
  },

  'approval.respond'(run, { approval_id, decision, supplied }, { store }) {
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
    if (decision === 'allow-always')
      for (const grant of grantsFor(state, approval.agent_id, approval.skill, approval.preview))
        store.preferences.addGrant(grant);
    run.record({ type: 'approval_resolved', approval_id, decision, supplied });
  },
};

async function steer<Name extends Steering>(
  context: Context,
  runId: string,
  name: Name,
  input: ParsedInput<Name>,
): Promise<null> {
  const { runtime, store } = context;
  const owned = runtime.owned(runId);
  const ended = !owned && runtime.summary(runId).ended_at !== null;
  const owner = owned || ended ? undefined : store.journal.claim(runId);
  if (owner !== undefined) {
    const result = await store.commands.pass(owner, name, input);
    if (result && !result.ok) throw new ProblemError(result.problem);
    return result ? null : steer(context, runId, name, input);
  }
  // A run without an owner is borrowed just long enough to record this.
  const run = owned ?? new Run(runId, RunState.from(store.journal.events(runId)), runtime);
  try {
    refuseImported(run.state.start);
    ACTIONS[name](run, input, context);
    run.commit();
  } finally {
    if (!owned && !ended) store.journal.release(runId);
  }
  if (run.broken) throw new ProblemError(run.broken);
  return null;
}

function openApprovals({ store: { journal }, runtime }: Context): OpenApproval[] {
  const asked = journal.approvalsOfOpenRuns();
  const askedAt = new Map(asked.map(({ approval_id, at }) => [approval_id, at]));
  return [...new Set(asked.map(({ run_id }) => run_id))].flatMap((run_id) => {
    const state = runtime.owned(run_id)?.state ?? RunState.from(journal.events(run_id));
    // The run that began it shows them as its own.
    if (state.start.visit?.from_run) return [];
    return state.openApprovals().flatMap((approval) => {
      const created_at = askedAt.get(approval.approval_id);
      return created_at === undefined
        ? []
        : [{ ...approval, run_id, team_name: state.start.team.name, created_at }];
    });
  });
}

export const steeringCommands: Handlers<Steering | Prefixed<'approval' | 'grant'>> = {
  'run.stop': (context, input) => steer(context, input.run_id, 'run.stop', input),
  'run.interject': (context, input) => steer(context, input.run_id, 'run.interject', input),
  'run.answer': (context, input) => steer(context, input.run_id, 'run.answer', input),
  'approval.respond': (context, input) =>
    steer(context, context.store.journal.runOfApproval(input.approval_id), 'approval.respond', input),
  'debug.breakpoints': (context, input) => steer(context, input.run_id, 'debug.breakpoints', input),
  'debug.pause': (context, input) => steer(context, input.run_id, 'debug.pause', input),
  'debug.release': (context, input) => steer(context, input.run_id, 'debug.release', input),
  'debug.step': (context, input) => steer(context, input.run_id, 'debug.step', input),
  'debug.continue': (context, input) => steer(context, input.run_id, 'debug.continue', input),
  'approval.list': openApprovals,
  'grant.list': ({ store }) => store.preferences.grants(),
  'grant.revoke'({ store }, { grant_id }) {
    store.preferences.revokeGrant(grant_id);
    return null;
  },
};
