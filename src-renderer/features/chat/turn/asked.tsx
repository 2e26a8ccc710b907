// Who was really asked, and which skills were called. This is drawn from the journal's tasks, and never from what a model says it did.
import { type ReactElement, use } from 'react';
import { dataIn } from '@domain/run/output';
import { isSuccess, problemOf, textOf } from '@domain/messages';
import type { Task } from '@domain/run/task';
import { USER } from '@protocol/hiacp';
import { activityOf } from '../../../entities/run/activity';
import { useTaskStream } from '../../../entities/run/streams';
import { TaskStatus } from '../../../entities/run/task-status';
import { ProblemCallout } from '../../../entities/window/problem-callout';
import { Fold } from '../../../ui/controls/fold';
import { AgentTag, agentIn } from '../../../ui/looks/agent';
import { Chip, PATTERNS } from '../../../ui/looks/patterns';
import { Data } from '../../../ui/text/data';
import { oneLine } from '../../../ui/text/format';
import { Json, Markdown } from '../../../ui/text/markdown';
import { ByHand } from './by-hand';
import type { InRun, InTask } from './in-run';
import { ModelNotes, ShortenedMark } from './model-notes';
import { SkillCall, isSkillStep } from './skill-call';
import { PickedContext, ShowInTimeline, placeIn } from './timeline-links';

function Outcome({ runId, task }: { runId: string; task: Task }): ReactElement {
  const { text } = useTaskStream(runId, task);
  const reply = task.held ?? task.reply;
  if (!reply) return <Markdown text={text} growing />;
  if (!isSuccess(reply)) return <ProblemCallout code={problemOf(reply).code} message={textOf(reply)} />;
  const result = reply.content.result ?? reply.content;
  if (typeof result === 'string') return <Markdown text={result} />;
  return dataIn(reply) === undefined ? <Json value={result} /> : <Data value={result} />;
}

function Ask({ run, state, task }: InTask): ReactElement {
  const activity = activityOf(state, task, run.status);
  const isPicked = placeIn(task, use(PickedContext)) !== undefined;
  const isOverdue = task.timedOut && !task.reply;
  const summary = (
    <>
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
    </>
  );
  return (
    <li>
      <Fold summary={summary} picked={isPicked}>
        <div className="ask-body stack">
          <p className="ask-request plain-text">{textOf(task.request)}</p>
          <ModelNotes run={run} state={state} task={task} />
          <Outcome runId={run.run_id} task={task} />
          <ShowInTimeline runId={run.run_id} seq={task.seq} />
        </div>
      </Fold>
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
          <SkillCall key={one.id} {...inRun} task={parent} step={one} />
        ),
      )}
    </ul>
  );
}
