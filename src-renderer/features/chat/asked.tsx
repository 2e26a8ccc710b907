// Who was really asked, and which skills were called. This is drawn from the journal's tasks, and never from what a model says it did.
import { ChevronRight } from 'lucide-react';
import { type ReactElement, use, useState } from 'react';
import { isSuccess, textOf } from '@domain/messages';
import type { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import type { RunSummary } from '@protocol/events/events';
import { USER } from '@protocol/hiacp';
import { activityOf } from '../../state/activity';
import { ByHand } from '../../state/by-hand';
import { useTaskStream } from '../../state/streams';
import { TaskStatus } from '../../state/task-status';
import { AgentTag, agentIn } from '../../ui/agent';
import { oneLine } from '../../ui/format';
import { Json, Markdown } from '../../ui/markdown';
import { Chip, PATTERNS } from '../../ui/patterns';
import { Callout } from '../../ui/states';
import { PickedContext, ShowInTimeline, placeIn } from './linked';
import { SkillCall, isSkillStep } from './skill-call';
import { ShortenedMark, Workings } from './workings';

interface InRun {
  run: RunSummary;
  state: RunState;
}

function Outcome({ runId, task }: { runId: string; task: Task }): ReactElement {
  const { text } = useTaskStream(runId, task);
  const reply = task.held ?? task.reply;
  if (!reply) return <Markdown text={text} />;
  if (!isSuccess(reply)) return <Callout message={textOf(reply)} />;
  const result = reply.content.result ?? reply.content;
  return typeof result === 'string' ? <Markdown text={result} /> : <Json value={result} />;
}

function Ask({ run, state, task }: InRun & { task: Task }): ReactElement {
  const [open, setOpen] = useState(false);
  const activity = activityOf(state, task, run.status);
  const isPicked = placeIn(task, use(PickedContext)) !== undefined;
  const isOverdue = task.timedOut && !task.reply;
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary data-picked={isPicked}>
          <ChevronRight className="chevron" />
          <AgentTag agent={agentIn(state, task.agentId)} />
          {task.via !== 'delegate' && task.via !== 'helper' && <Chip {...PATTERNS[task.via]} />}
          <ByHand state={state} task={task} />
          <span className="faint clip grow">{oneLine(textOf(task.request))}</span>
          <ShortenedMark task={task} />
          <TaskStatus
            runId={run.run_id}
            task={isOverdue ? undefined : task}
            {...activity}
            label={isOverdue ? 'Timed out, still open' : activity.label}
          />
        </summary>
        {open && (
          <div className="ask-body stack">
            <p className="ask-request plain-text">{textOf(task.request)}</p>
            <Workings runId={run.run_id} state={state} task={task} />
            <Outcome runId={run.run_id} task={task} />
            <ShowInTimeline runId={run.run_id} seq={task.seq} />
          </div>
        )}
      </details>
      <Asked run={run} state={state} parent={task} />
    </li>
  );
}

export function Asked({ parent, ...inRun }: InRun & { parent: Task }): ReactElement | null {
  const tasks = parent.children.filter(({ agentId }) => agentId !== USER);
  const calls = [...parent.steps.values()].filter(isSkillStep);
  const doings = [...calls, ...tasks].toSorted((a, b) => a.startedAt - b.startedAt);
  if (doings.length === 0) return null;
  return (
    <ul className="asked" aria-label={`Asked by ${inRun.state.nameOf(parent.agentId)}`}>
      {doings.map((one) =>
        'request' in one ? (
          <Ask key={one.id} {...inRun} task={one} />
        ) : (
          <SkillCall
            key={one.id}
            runId={inRun.run.run_id}
            step={one}
            task={parent}
            status={inRun.run.status}
          />
        ),
      )}
    </ul>
  );
}
