import { Activity, ListChecks } from 'lucide-react';
import { type ComponentType, type ReactElement, memo } from 'react';
import { isRequest, textOf } from '@domain/messages';
import type { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import { unfinishedTextOf } from '@domain/run/work-record';
import type { RunEvent, RunSummary } from '@protocol/events/events';
import { USER } from '@protocol/hiacp';
import type { RunTotals } from '@protocol/views/trace';
import { activityOf } from '../../state/activity';
import { ByHand } from '../../state/by-hand';
import { saveAsCheck } from '../../state/checks';
import type { RunView } from '../../state/excerpt';
import { usePicked } from '../../state/picked';
import { catchUp, useRun } from '../../state/runs';
import { showTrace } from '../../state/selection';
import { useTaskStream } from '../../state/streams';
import { TaskStatus } from '../../state/task-status';
import { attempt } from '../../state/toasts';
import { AgentTag, agentIn } from '../../ui/agent';
import { Button, CopyButton, IconButton } from '../../ui/button';
import { counted, duration } from '../../ui/format';
import { Markdown } from '../../ui/markdown';
import { Callout } from '../../ui/states';
import { ApprovalCard } from './approval';
import { Asked } from './asked';
import { Attachments } from './attachments';
import { DebtNote } from './debt';
import { DeleteRun } from './delete';
import { Ending } from './ending';
import { PartialNote, PickedContext, placeIn, useReveal } from './linked';
import { Question } from './question';
import { Said } from './said';
import { RunUsage } from './usage';
import { VoteCard } from './vote';
import { Warnings } from './warnings';
import { Workings } from './workings';

/** The task whose words the user will get: after a handoff or a backup, that is no longer the first. */
function speakerOf(task: Task): Task {
  const successor = task.children.findLast(({ via }) => via === 'handoff' || via === 'backup');
  return successor ? speakerOf(successor) : task;
}

/** What happened in the course of a run that the user should read, or answer. */
function Aside({
  run,
  state,
  event,
}: {
  run: RunSummary;
  state: RunState;
  event: RunEvent;
}): ReactElement | null {
  if (event.type === 'vote_closed') return <VoteCard state={state} vote={event} />;
  if (event.type === 'debt_recorded') return <DebtNote state={state} debt={event} />;
  if (event.type !== 'message' || event.message.in_reply_to) return null;
  const { message } = event;
  const task = state.tasks.get(message.message_id);
  if (task?.agentId === USER) return <Question run={run} state={state} task={task} />;
  if (message.sender_id !== USER || isRequest(message)) return null;
  return <Said message={textOf(message)} note={`To ${state.nameOf(message.receiver_id)}, in mid-run`} />;
}

function Answer({
  run,
  task,
  picked,
}: {
  run: RunSummary;
  task: Task | undefined;
  picked: boolean;
}): ReactElement | null {
  const { text } = useTaskStream(run.run_id, task);
  const answer = run.answer ?? (run.status === 'running' ? text : task && unfinishedTextOf(task));
  if (!answer) return null;
  return (
    <div className="answer" data-picked={picked}>
      <Markdown text={answer} />
    </div>
  );
}

function Totals({
  run,
  state,
  totals: { messages, usage },
}: {
  run: RunSummary;
  state: RunState;
  totals: RunTotals;
}): ReactElement {
  const totals = [
    run.ended_at !== null && duration(run.ended_at - run.started_at),
    counted(messages, 'message'),
  ];
  return (
    <footer className="turn-foot">
      <span className="faint clip">{totals.filter(Boolean).join(' · ')} ·</span>
      <RunUsage state={state} usage={usage} />
      <span className="turn-actions">
        {run.answer && <CopyButton label="Copy answer" text={() => run.answer ?? ''} />}
        {run.status === 'completed' && (
          <IconButton
            label="Save as check"
            Icon={ListChecks}
            onClick={() => void attempt(saveAsCheck(run.run_id))}
          />
        )}
        <IconButton label="Show trace" Icon={Activity} onClick={() => showTrace(run.run_id)} />
        <DeleteRun run={run} />
      </span>
    </footer>
  );
}

export interface TurnProps {
  run: RunSummary;
  isLast: boolean;
  /** The turn above it has the same request, and gave no answer. */
  isRetry: boolean;
  /** Shows what the run did to the user's files. */
  Changes: ComponentType<{ run: RunSummary; view: RunView }>;
}

/** One run: what the user said, who was asked, and the answer. */
export const Turn = memo(function Turn({ run, isLast, isRetry, Changes }: TurnProps): ReactElement {
  const view = useRun(run.run_id);
  const { state, events, totals, problem } = view;
  const root = state?.root;
  const picked = usePicked(run.run_id, view);
  const place = placeIn(root, picked);
  const turn = useReveal(picked);
  const speaker = root && speakerOf(root);
  const author = root?.reply?.sender_id ?? speaker?.agentId ?? run.to;
  const live = run.status === 'running';
  const askedNobody =
    run.status === 'completed' && state?.finished && root?.children.every(({ agentId }) => agentId === USER);

  return (
    <article ref={turn} className="turn" data-status={run.status} aria-busy={live}>
      {state?.start.imported && (
        <p className="faint">Imported from a file, as a record of run {state.start.imported.run_id}.</p>
      )}
      {run.mcp_client && <p className="field-note sender">{run.mcp_client}, over MCP</p>}
      {state?.start.visit && (
        <p className="field-note sender">{state.start.visit.caller}, from outside the team</p>
      )}
      {isRetry ? (
        <p className="field-note sender" data-picked={place === 'request'}>
          Tried again
        </p>
      ) : (
        <Said message={run.prompt} picked={place === 'request'} />
      )}
      {state && (
        <header className="row" data-picked={place === 'work' || (place === 'reply' && !run.answer)}>
          <AgentTag agent={agentIn(state, run.to)} />
          {live && root && (
            <TaskStatus runId={run.run_id} task={root} {...activityOf(state, root, run.status)} />
          )}
          {root && <ByHand state={state} task={root} />}
          {askedNobody && <span className="faint">asked no teammate</span>}
        </header>
      )}
      {problem && (
        <Callout {...problem}>
          <Button onClick={() => catchUp(run.run_id)}>Try again</Button>
        </Callout>
      )}
      <PartialNote runId={run.run_id} view={view} />
      <PickedContext value={picked}>
        {state && root && <Asked run={run} state={state} parent={root} />}
      </PickedContext>
      {state &&
        events
          .filter(mayBeAside)
          .map((event) => <Aside key={event.seq} run={run} state={state} event={event} />)}
      {author !== run.to && (
        <div className="row">
          <AgentTag agent={agentIn(state, author)} />
          <span className="faint">answers</span>
        </div>
      )}
      {state && speaker && <Workings runId={run.run_id} state={state} task={speaker} />}
      <Answer run={run} task={speaker} picked={place === 'reply'} />
      {state && <Warnings state={state} />}
      {state && <Attachments runId={run.run_id} state={state} />}
      <Changes run={run} view={view} />
      {state?.openApprovals().map((approval) => (
        <ApprovalCard key={approval.approval_id} run={run} state={state} approval={approval} />
      ))}
      <Ending run={run} isLast={isLast} />
      {state && totals && (!live || totals.usage.total.output_tokens > 0) && (
        <Totals run={run} state={state} totals={totals} />
      )}
    </article>
  );
});

function mayBeAside(event: RunEvent): boolean {
  if (event.type !== 'message') return ['vote_closed', 'debt_recorded'].includes(event.type);
  return event.message.sender_id === USER || event.message.receiver_id === USER;
}
