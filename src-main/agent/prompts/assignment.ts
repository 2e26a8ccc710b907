import { asText, inform, parametersOf, textOf } from '../../domain/messages';
import { isRecord } from '../../domain/record';
import { isItem } from '../../domain/run/output';
import { APPROVE, NEXT_TASK, REVIEW_TASK, REVISE, readChoice } from '../../domain/run/verdict';
import { nameOf } from '../../domain/team/agents';
import { parseLoosely } from '../../models/repair';
import { closed } from '../../models/schemas';
import { type Body, type Message, USER } from '../../protocol/hiacp';
import type { JsonSchema, Picture } from '../../protocol/team/model';
import type { Agent } from '../../protocol/team/team';
import { beginsByOrdering } from '../orders';

/** Begins the context that a teammate is given with its task. */
export const OVERALL_REQUEST = 'The overall request:';
const ITEM_CHARS = 300;

/** A request, as a model is given it. */
export interface Assignment {
  task: string;
  /** Supporting text, which may be shortened to fit the context. */
  material?: string;
  pictures?: Picture[];
  /** For a review or a vote: the answer must come down to one of these. */
  options?: string[];
  toReply(text: string, choice?: string): Body;
}

export function assignmentOf(request: Body): Assignment {
  if (request.performative === 'CFP') {
    const options = [request.content.options].flat().map(asText);
    return {
      task: `${textOf(request)}\n\nVote for one of: ${options.join(' | ')}\nBegin with your choice, then give your reason.`,
      material: asText(request.content.context) || undefined,
      options,
      toReply: (reason, choice) => ({ performative: 'PROPOSE', content: { choice, reason } }),
    };
  }
  const { task, context, ...rest } = parametersOf(request);
  if (request.content.task_name === NEXT_TASK) {
    const overall = `${OVERALL_REQUEST} ${asText(rest.request)}`;
    if (task === '' && !isItem(request)) return { task: `Do your part. ${overall}`, toReply: inform };
    // A small model does all that its task speaks of, so a short item is the task, and the request only background.
    if (isItem(request) && asText(task).length <= ITEM_CHARS)
      return {
        task: `Do your part for this item, and for nothing else.\nInput:\n${asText(task)}`,
        material: [overall, asText(context)].filter(Boolean).join('\n\n'),
        toReply: inform,
      };
    const part = isItem(request)
      ? 'Do your part for the input above, and for nothing else: it is one item of several.'
      : 'Do your part, working from the input above.';
    const material = [asText(context), `Input:\n${asText(task)}`].filter(Boolean).join('\n\n');
    return { task: `${part} ${overall}`, material, toReply: inform };
  }
  const data = task !== undefined && Object.keys(rest).length > 0 ? `Data: ${asText(rest)}` : '';
  const material = [asText(context), data].filter(Boolean).join('\n\n') || undefined;
  if (request.content.task_name !== REVIEW_TASK) return { task: textOf(request), material, toReply: inform };
  return {
    task: `${textOf(request)}\n\nBegin with ${APPROVE} if it is good enough, or with ${REVISE} and then what must change.`,
    material,
    options: [APPROVE, REVISE],
    toReply: (feedback, choice) => inform({ approved: choice === APPROVE, feedback }),
  };
}

/** A lead may pass on the user's words as they are. Told to "ask the writer", a small writer then asks for the text too. */
export function addressedTo(agent: Agent, request: Message): Assignment {
  const assignment = assignmentOf(request);
  const name = nameOf(agent);
  const isPassedOn = request.sender_id !== USER && beginsByOrdering(assignment.task, { id: agent.id, name });
  if (assignment.options || !isPassedOn) return assignment;
  return { ...assignment, task: `${assignment.task}\nYou are ${name}, so give that yourself, now.` };
}

/** The option that a model's text names, as plain words or as the JSON of a constrained choice. */
export function choiceIn(text: string, options: string[]): string | undefined {
  const json = text.trimStart().startsWith('{') ? parseLoosely(text) : undefined;
  return readChoice(isRecord(json) ? asText(json.choice) : text, options);
}

export function choiceSchema(options: string[]): JsonSchema {
  return closed({ choice: { enum: options } });
}
