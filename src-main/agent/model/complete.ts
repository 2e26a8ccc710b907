import { message, textIn } from '../../domain/parts';
import { ProblemError, problem } from '../../domain/problem';
import type { StepOutcome } from '../../protocol/events/step';
import { withUndecodedNote } from '../context/undecoded';
import type { TaskConnection } from '../task-connection';
import { capabilitiesOf } from './capabilities';
import { Retries } from './retries';

const EMPTY_REPLY = problem('model_empty_reply', 'The model replied with no text, several times running.', {
  retryable: true,
});

/** A skill's own call: one prompt, and text back. */
export async function complete(connection: TaskConnection, key: string, prompt: string): Promise<string> {
  const callAnew = async (stepId: string): Promise<StepOutcome> => {
    const capabilities = await capabilitiesOf(connection);
    const messages = [withUndecodedNote(message('user', prompt))];
    const change = { kept: 0, added: messages, history_turns: 0, inbox_read: 0 };
    return connection.modelStep(
      stepId,
      { kind: 'model', model: capabilities.name, mode: 'text', ...change },
      { capabilities, messages },
    );
  };
  const retries = new Retries(connection);
  for (let attempt = 1; ; attempt++) {
    const stepId = `${key}.${attempt}`;
    const outcome = connection.recorded(stepId)?.outcome ?? (await callAnew(stepId));
    const text = outcome.kind === 'reply' ? textIn(outcome.reply.parts) : '';
    if (text.trim() !== '') return text;
    const failure = outcome.kind === 'error' ? outcome.problem : EMPTY_REPLY;
    if (!(await retries.allow(failure, `${key}.${attempt + 1}`))) throw new ProblemError(failure);
  }
}
