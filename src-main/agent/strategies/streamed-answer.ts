// A client that reads the answer as it is written cannot give text back. So a call is marked only if its text will stand.
import { citationsIn } from '../../domain/citations/syntax';
import { SEARCH_DOCUMENTS } from '../../protocol/team/skill';
import { plainResultText } from '../tools/results';
import type { TaskParts } from './strategy';

/** A reply with tools may go on to a call. With this tag, the model says beforehand that it is the answer. */
export const ANSWER_TAG = '<final_answer>';
export const TAG_ORDER = `The user reads your final answer while you write it. So begin that reply, and no other, with ${ANSWER_TAG}, and call no tool in it.`;

/** Whether a client reads along, and no check of citations will change the text. */
export function isStreamed({ connection, toolbox }: TaskParts): boolean {
  if (!connection.brief.streams_answer || toolbox.hasBuiltIn(SEARCH_DOCUMENTS)) return false;
  return !toolbox.progress.calls.some(
    ({ teammate, outcome }) => teammate && citationsIn(plainResultText(outcome)).length > 0,
  );
}
