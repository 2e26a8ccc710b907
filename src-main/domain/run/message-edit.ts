// Which part of a message a person edits as text.
import { type Body, CONTENT_TYPE } from '../../protocol/hiacp';
import { MAIN_FIELD, parametersOf } from '../messages';

/** The message's text, unless it carries data, which is edited as JSON. */
export function editableText(body: Body): string | undefined {
  if (body.performative === 'REQUEST') return undefined;
  const value =
    body.performative === 'DELEGATE_TASK'
      ? parametersOf(body).task
      : body.content[MAIN_FIELD[body.performative] ?? ''];
  return typeof value === 'string' ? value : undefined;
}

/** Not for a `REQUEST`, which has no text. */
export function withText<Edited extends Body>(body: Edited, text: string): Edited {
  const value = body.performative === 'DELEGATE_TASK' ? { ...parametersOf(body), task: text } : text;
  // An attached problem would be read in place of the new text.
  const { problem: _problem, ...content } = body.content;
  return {
    ...body,
    content: { ...content, [MAIN_FIELD[body.performative] ?? 'result']: value },
    content_type: editableText(body) === undefined ? CONTENT_TYPE.text : body.content_type,
  };
}
