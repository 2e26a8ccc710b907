// What models are writing now, by step. It changes with every token, so it is a store of its own.
import { create } from 'zustand';
import { textIn, thinkingIn } from '@domain/parts';
import { modelStepsOf } from '@domain/run/shortened';
import { type Task, openSteps, writesWords } from '@domain/run/task';
import type { Delta } from '@protocol/events/events';
import { AWAIT_TASK } from '@protocol/frames/outside';
import { ACP_PROMPT } from '@protocol/team/acp';
import { moveDots } from '../../ui/looks/working';

type Stream = Record<Delta['channel'], string>;
type StepKey = Pick<Delta, 'run_id' | 'task_id' | 'step_id'>;

const EMPTY: Stream = { text: '', thinking: '' };
const keyOf = ({ run_id, task_id, step_id }: StepKey): string => JSON.stringify([run_id, task_id, step_id]);

const useStreams = create(() => ({ streams: new Map<string, Stream>() }));

/** When each stream last grew. */
const grewAt = new WeakMap<Stream, number>();

/** Undefined if the step has written nothing yet. */
export function lastWordAt(step: StepKey): number | undefined {
  const stream = useStreams.getState().streams.get(keyOf(step));
  return stream && grewAt.get(stream);
}

/** Returns the runs in which earlier text was missed. */
export function applyDeltas(deltas: Delta[]): Set<string> {
  const streams = new Map(useStreams.getState().streams);
  const behind = new Set<string>();
  for (const delta of deltas) {
    const { channel, offset, text } = delta;
    const stream = streams.get(keyOf(delta)) ?? EMPTY;
    if (offset > stream[channel].length) behind.add(delta.run_id);
    else {
      const grown = { ...stream, [channel]: stream[channel].slice(0, offset) + text };
      grewAt.set(grown, Date.now());
      streams.set(keyOf(delta), grown);
    }
  }
  useStreams.setState({ streams });
  moveDots();
  return behind;
}

/** Once a step's reply is stored, its stream is no longer read. */
export function dropStreams(runId: string, isOver: (step: StepKey) => boolean): void {
  const { streams } = useStreams.getState();
  for (const key of streams.keys()) {
    const [run_id, task_id, step_id]: [string, string, string] = JSON.parse(key);
    if (run_id === runId && isOver({ run_id, task_id, step_id })) streams.delete(key);
  }
}

export function dropAllStreams(): void {
  useStreams.setState({ streams: new Map() });
}

/** Whether a model call has written or thought anything yet. */
export function useHasStreamed(run_id: string, task_id = '', step_id = ''): boolean {
  return useStreams(({ streams }) => streams.has(keyOf({ run_id, task_id, step_id })));
}

/** The words of a task's latest model call, or of the outside agent that it waits for. The choice of an action is JSON for the agent, and is left out. */
export function useTaskStream(runId: string, task: Task | undefined): Stream {
  const awaits =
    task &&
    openSteps(task).find(
      ({ input }) => input?.kind === 'tool' && [AWAIT_TASK, ACP_PROMPT].includes(input.name),
    );
  const step = awaits ?? (task && modelStepsOf(task).at(-1));
  const key = task && step ? keyOf({ run_id: runId, task_id: task.id, step_id: step.id }) : '';
  const live = useStreams(({ streams }) => streams.get(key));
  const parts = step?.outcome?.kind === 'reply' ? step.outcome.reply.parts : [];
  const stored = { text: textIn(parts), thinking: thinkingIn(parts) };
  const { text, thinking } = (step?.outcome ? stored : live) ?? EMPTY;
  return { text: awaits || writesWords(step) ? text : '', thinking };
}
