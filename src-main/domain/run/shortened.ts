// What a task's model was not shown in full. The journal has each text whole, in the step or message that brought it.
import type { Step } from '../../protocol/events/step';
import type { ChatMessage } from '../../protocol/team/model';
import { asText, parametersOf } from '../messages';
import { outerStepOf } from './step-ids';
import type { Task } from './task';

/** However much is cut, a text keeps at least this much of its start. */
const HEAD_CHARS = 40;

export interface FullText {
  /** Where it came from, in words. */
  source: string;
  text: string;
}

/** The task's own model calls. A step with a slash in its id belongs to a skill. */
export function modelStepsOf(task: Task): Step[] {
  return [...task.steps.values()].filter(({ id, input }) => input?.kind === 'model' && !outerStepOf(id));
}

/** What the task's latest prompt lost, in words. A later prompt never regains what an earlier one lost. */
export function lossOf(task: Task): string | undefined {
  const input = modelStepsOf(task).at(-1)?.input;
  return input?.kind === 'model' ? input.shortened : undefined;
}

/** A prompt holds a teammate's answer either in its JSON envelope or bare. The last form is the one to read. */
function formsOf(result: unknown): string[] {
  const isEnvelope = typeof result === 'object' && result !== null && 'response' in result;
  return (isEnvelope ? [result, result.response] : [result]).map(asText);
}

/** The texts of which the task's latest prompt has the start, but not the whole. */
export function shortenedTexts(
  task: Task,
  prompt: ChatMessage[],
  nameOf: (agentId: string) => string,
): FullText[] {
  const calls = modelStepsOf(task);
  const has = (text: string): boolean =>
    prompt.some(({ parts }) => parts.some((part) => 'text' in part && part.text.includes(text)));

  const { task: asked, context } = parametersOf(task.request);
  const sender = `What ${nameOf(task.request.sender_id)} sent`;
  const candidates = [asked, context].map((part) => ({ source: sender, forms: [asText(part)] }));
  for (const { id, seq, input, outcome } of task.steps.values()) {
    if (input?.kind !== 'tool' || outcome?.kind !== 'result' || seq > (calls.at(-1)?.seq ?? 0)) continue;
    const [child, other] = task.children.filter(({ parentStepId }) => parentStepId === id);
    const source = child && !other ? `The answer of ${nameOf(child.agentId)}` : `The result of ${input.name}`;
    candidates.push({ source, forms: formsOf(outcome.result) });
  }
  return candidates
    .filter(({ forms }) => !forms.some(has) && forms.some((form) => has(form.slice(0, HEAD_CHARS))))
    .map(({ source, forms }) => ({ source, text: forms.at(-1) ?? '' }));
}
