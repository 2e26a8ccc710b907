// How a task's model got to its answer: what it thought, and what it was not shown in full.
import { ChevronRight, Scissors } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { thinkingIn } from '@domain/parts';
import { type FullText, lossOf, modelStepsOf, shortenedTexts } from '@domain/run/shortened';
import { type Task, isWithAgent } from '@domain/run/task';
import { useCall } from '../../../bridge/use-call';
import { useTaskStream } from '../../../entities/run/streams';
import { Button, CopyButton } from '../../../ui/controls/button';
import { Fold } from '../../../ui/controls/fold';
import { Sheet } from '../../../ui/overlays/sheet';
import { Callout } from '../../../ui/states';
import { counted } from '../../../ui/text/format';
import type { InTask } from './in-run';
import './model-notes.css';

/** The thinking of every call, since a model thinks most before it delegates. */
function Thinking({ run, task }: InTask): ReactElement | null {
  const latest = useTaskStream(run.run_id, task).thinking;
  const earlier = modelStepsOf(task)
    .slice(0, -1)
    .map(({ outcome }) => (outcome?.kind === 'reply' ? thinkingIn(outcome.reply.parts) : undefined));
  const thoughts = [...earlier, latest].filter(Boolean);
  if (thoughts.length === 0) return null;
  return (
    <details className="thinking">
      <summary>
        <ChevronRight className="chevron" /> Thinking
      </summary>
      {thoughts.map((thought, at) => (
        <p key={at} className="plain-text thread">
          {thought}
        </p>
      ))}
    </details>
  );
}

function Losses({ run, state, task, loss }: InTask & { loss: string }): ReactElement {
  const [shown, setShown] = useState<FullText>();
  const seq = modelStepsOf(task).at(-1)?.seq ?? task.seq;
  const prompt = useCall('trace.detail', { run_id: run.run_id, seq }).value?.prompt?.messages ?? [];
  return (
    <div className="losses stack thread">
      <p>
        For {state.nameOf(task.agentId)}, {loss}. Raise the model’s context tokens to show it more.
      </p>
      {shortenedTexts(task, prompt, (id) => state.nameOf(id)).map((full, at) => (
        <Button key={at} onClick={() => setShown(full)}>
          <span className="clip">{full.source}, in full</span>
        </Button>
      ))}
      {shown && (
        <Sheet
          title={shown.source}
          onClose={() => setShown(undefined)}
          tools={
            <>
              <span className="faint grow">{counted(shown.text.length, 'character')}</span>
              <CopyButton label="Copy text" text={() => shown.text} />
            </>
          }
        >
          <p className="pane-body plain-text full-text" tabIndex={0}>
            {shown.text}
          </p>
        </Sheet>
      )}
    </div>
  );
}

function Shortened(props: InTask): ReactElement | null {
  const loss = lossOf(props.task);
  if (!loss) return null;
  return (
    <Fold className="shortened" summary="Shortened to fit the context">
      <Losses {...props} loss={loss} />
    </Fold>
  );
}

/** A cut tool call is made again, but a cut answer is passed on as it is. */
function isCutOff(task: Task): boolean {
  const outcome = modelStepsOf(task).at(-1)?.outcome;
  return !isWithAgent(task) && outcome?.kind === 'reply' && outcome.reply.cut_short === true;
}

function CutOff({ state, task }: InTask): ReactElement | null {
  const isWarnedOf = [...state.warnings.values()].some(
    ({ task_id, problem }) => task_id === task.id && problem.code === 'reply_cut',
  );
  if (!isCutOff(task) || isWarnedOf) return null;
  return (
    <Callout
      tone="amber"
      Icon={Scissors}
      message={`${state.nameOf(task.agentId)}’s reply stopped at the token limit.`}
      hint="To get the rest, raise the model’s reply or context tokens."
    />
  );
}

export function ModelNotes(props: InTask): ReactElement {
  return (
    <>
      <Shortened {...props} />
      <Thinking {...props} />
      <CutOff {...props} />
    </>
  );
}

/** For a folded line, so that a teammate's loss is not missed. */
export function ShortenedMark({ task }: { task: Task }): ReactElement | null {
  const losses = [
    lossOf(task) && 'Its prompt was shortened',
    isCutOff(task) && 'Its reply stopped at the token limit',
  ].filter(Boolean);
  if (losses.length === 0) return null;
  return (
    <Scissors className="shortened-mark">
      <title>{losses.join('\n')}</title>
    </Scissors>
  );
}
