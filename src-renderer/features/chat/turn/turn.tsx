import { Activity } from 'lucide-react';
import { type ComponentType, type ReactElement, type ReactNode, memo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { describeStart } from '@domain/features/triggers/kinds';
import { isMadeByMuster } from '@domain/features/authorship';
import { dataIn, schemaFor } from '@domain/run/output';
import type { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import { unfinishedTextOf } from '@domain/run/work-record';
import { takesOver } from '@domain/team/vias';
import type { RunSummary } from '@protocol/events/events';
import { SEARCH_DOCUMENTS } from '@protocol/team/skill';
import { USER } from '@protocol/hiacp';
import type { RunTotals } from '@protocol/views/trace';
import { useChat } from '../../../entities/chat/store';
import { activityOf } from '../../../entities/run/activity';
import { usePicked } from '../../../entities/run/picked';
import { type RunView, isPartial, refreshRun, useRun } from '../../../entities/run/store';
import { useTaskStream } from '../../../entities/run/streams';
import { TaskStatus } from '../../../entities/run/task-status';
import { showTrace } from '../../../entities/window/selection';
import { CopyButton, IconButton } from '../../../ui/controls/button';
import { AgentTag, agentIn } from '../../../ui/looks/agent';
import { Callout } from '../../../ui/states';
import { Data } from '../../../ui/text/data';
import { counted, duration } from '../../../ui/text/format';
import { Markdown } from '../../../ui/text/markdown';
import { CitedAnswer } from '../documents/cited-answer';
import { Charts } from '../charts/charts';
import { DeleteRun } from '../delete';
import { AnswerAgain, Request } from './again';
import { ApprovalCard } from './approval';
import { Asked } from './asked';
import { Attachments } from './attachments';
import { ByHand } from './by-hand';
import { BackgroundCommands } from './command-output';
import { Ending } from './ending';
import type { InRun } from './in-run';
import { MemoryChanges } from './memory-changes';
import { ModelNotes } from './model-notes';
import { Notices, Warnings } from './notices';
import { Plans } from './plan';
import { PartialNote, PickedContext, placeIn, useReveal } from './timeline-links';
import { RunUsage } from './usage';

/** The task whose words the user will get: after a handoff or a backup, that is no longer the first. */
function speakerOf(task: Task): Task {
  const successor = task.children.findLast(takesOver);
  return successor ? speakerOf(successor) : task;
}

interface AnswerProps {
  run: RunSummary;
  state?: RunState;
  task?: Task;
  picked: boolean;
  /** Its team searches documents. */
  cites: boolean;
}

function Answer({ run, state, task, picked, cites }: AnswerProps): ReactElement | null {
  const { text } = useTaskStream(run.run_id, task);
  const data = dataIn(state?.root?.reply);
  // Half of a JSON value is nothing to read.
  const isTyped = state && task && schemaFor(state, task);
  const answer =
    run.answer ?? (!isTyped && (run.status === 'running' ? text : task && unfinishedTextOf(task)));
  if (!answer) return null;
  const shown = { text: answer, growing: run.status === 'running' };
  const words = cites ? <CitedAnswer runId={run.run_id} {...shown} /> : <Markdown {...shown} />;
  return (
    <div className="answer" data-picked={picked}>
      {data === undefined || typeof data === 'string' ? words : <Data value={data} />}
    </div>
  );
}

/** The typed result that went on to the next stage, which is often what the run was for. */
function PassedOn({ root }: { root: Task }): ReactElement | null {
  const data = dataIn(root.held);
  return data !== undefined && root.children.some(({ via }) => via === 'next') ? <Data value={data} /> : null;
}

interface TotalsProps extends InRun {
  totals: RunTotals;
  children: ReactNode;
}

function Totals({ run, state, totals: { messages, usage }, children }: TotalsProps): ReactElement {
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
        <AnswerAgain run={run} state={state} />
        {children}
        <IconButton label="Show trace" Icon={Activity} onClick={() => showTrace(run.run_id)} />
        <DeleteRun run={run} />
      </span>
    </footer>
  );
}

/** What other features add to each turn. */
export interface TurnParts {
  /** Shows what the run did to the user's files. */
  Changes: ComponentType<{ run: RunSummary; view: RunView }>;
  /** A button in the turn's footer. */
  actions: ComponentType<{ run: RunSummary }>[];
}

interface TurnProps {
  runId: string;
  isLast: boolean;
  /** The run of the turn that is shown above it. */
  above?: string;
  parts: TurnParts;
}

/** One run: what the user said, who was asked, and the answer. */
export const Turn = memo(function Turn({ runId, isLast, above, parts }: TurnProps): ReactElement | null {
  const [run, before] = useChat(
    useShallow(({ runs }) => [runId, above].map((id) => runs.findLast((one) => one.run_id === id))),
  );
  const view = useRun(runId);
  const { state, events, totals, problem } = view;
  const root = state?.root;
  const picked = usePicked(runId, view);
  const place = placeIn(root, picked);
  const turn = useReveal(picked);
  if (!run) return null;
  const isRetry = before?.answer === null && before.prompt === run.prompt;
  const speaker = root && speakerOf(root);
  const author = root?.reply?.sender_id ?? speaker?.agentId ?? run.to;
  const cites = [...(state?.agents.values() ?? [])].some(({ skills }) => skills?.includes(SEARCH_DOCUMENTS));
  const isMade = state && !isPartial(view) && dataIn(root?.reply) === undefined && isMadeByMuster(state);
  const live = run.status === 'running';
  const askedNobody =
    run.status === 'completed' &&
    state?.finished &&
    state.start.team.edges.some(({ from }) => from === run.to) &&
    root?.children.every(({ agentId }) => agentId === USER);

  return (
    <article ref={turn} className="turn stack" data-status={run.status} aria-busy={live}>
      {state?.start.imported && (
        <p className="faint">Imported from a file, as a record of run {state.start.imported.run_id}.</p>
      )}
      {run.mcp_client && <p className="field-note sender">{run.mcp_client}, over MCP</p>}
      {run.started_by && <p className="field-note sender">{describeStart(run.started_by)}</p>}
      {state?.start.visit && (
        <p className="field-note sender">{state.start.visit.caller}, from outside the team</p>
      )}
      {isRetry ? (
        <p className="field-note sender" data-picked={place === 'request'}>
          Tried again
        </p>
      ) : (
        <Request run={run} state={state} picked={place === 'request'} />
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
      {problem && <Callout {...problem} onRetry={() => refreshRun(run.run_id)} />}
      <PartialNote runId={run.run_id} view={view} />
      {root && <PassedOn root={root} />}
      <PickedContext value={picked}>
        {state && root && <Asked run={run} state={state} parent={root} />}
      </PickedContext>
      {state && <Plans state={state} />}
      {state && <BackgroundCommands run={run} state={state} />}
      {state && <Notices run={run} state={state} events={events} />}
      {author !== run.to && (
        <div className="row">
          <AgentTag agent={agentIn(state, author)} />
          <span className="faint">answers</span>
        </div>
      )}
      {state && speaker && <ModelNotes run={run} state={state} task={speaker} />}
      {state && <Charts state={state} />}
      <Answer run={run} state={state} task={speaker} picked={place === 'reply'} cites={cites} />
      {isMade && (
        <p className="field-note">Muster put this answer together from the steps above. No model wrote it.</p>
      )}
      {state && <MemoryChanges state={state} />}
      {state && <Warnings state={state} />}
      {state && <Attachments runId={run.run_id} state={state} />}
      <parts.Changes run={run} view={view} />
      {state?.openApprovals().map((approval) => (
        <ApprovalCard key={approval.approval_id} run={run} state={state} approval={approval} />
      ))}
      <Ending run={run} isLast={isLast} />
      {state && totals && (!live || totals.usage.total.output_tokens > 0) && (
        <Totals run={run} state={state} totals={totals}>
          {parts.actions.map((Action, at) => (
            <Action key={at} run={run} />
          ))}
        </Totals>
      )}
    </article>
  );
});
