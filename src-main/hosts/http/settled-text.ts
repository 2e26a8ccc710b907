// A stream cannot take text back. So it gets only what is sure to stand in the answer, and the rest at the end.
import type { RunState } from '../../domain/run/run-state';
import { givesAnswer } from '../../engine/features/http-api/answering-task';
import type { Delta } from '../../protocol/events/events';
import type { ModelInput } from '../../protocol/events/step';

/** Where `text` has `stop`, or ends in what may become that. */
function startOf(stop: string, text: string): number {
  const whole = text.indexOf(stop);
  if (whole >= 0) return whole;
  let at = Math.max(0, text.length - stop.length);
  while (!stop.startsWith(text.slice(at))) at++;
  return at;
}

/** An answer loses the tags of a chat template at its ends, and then its outer white space. */
export function sureOf(written: string, { after, until = [] }: NonNullable<ModelInput['answer']>): string {
  if (after && !written.trimStart().startsWith(after)) return '';
  const text = after ? written.trimStart().slice(after.length).trimStart() : written;
  if (/^[\s<[]/.test(text)) return '';
  let sure = text.slice(0, Math.min(...until.map((stop) => startOf(stop, text)))).trimEnd();
  for (let cut; (cut = /[<[]\S*$/.exec(sure.slice(-200)));) sure = sure.slice(0, -cut[0].length).trimEnd();
  return sure.replace(/[\ud800-\udbff]$/, '');
}

/** An agent marks a call whose text it will answer with. Whether that is the run's answer is not its to say. */
export function settledText(state: RunState, streams: Delta[]): string {
  for (const { task_id, step_id, channel, text } of streams) {
    const task = state.tasks.get(task_id);
    const input = task?.steps.get(step_id)?.input;
    if (task && channel === 'text' && input?.kind === 'model' && input.answer && givesAnswer(state, task))
      return sureOf(text, input.answer);
  }
  return '';
}
