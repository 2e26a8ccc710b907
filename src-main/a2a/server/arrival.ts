// Reads the message of a caller, and refuses one that is malformed or too large.
import { randomUUID } from 'node:crypto';
import { type Message, type Part, Role } from '@a2a-js/sdk';
import { ContentTypeNotSupportedError, RequestMalformedError } from '@a2a-js/sdk/errors';
import { delegation, isRequest, textOf } from '../../domain/messages';
import { OUTSIDE_MAX } from '../../protocol/frames/outside';
import { type Body, CONTENT_TYPE, FileRef } from '../../protocol/hiacp';
import { MAX } from '../../protocol/limits';
import { MusterMetadata, wordsOf } from '../wire';
import { INPUT_MODES } from './card';
import type { Arrival, Caller } from './contracts';

function malformed(reason: string): never {
  throw new RequestMalformedError(reason);
}

function textIn(part: Part): string {
  const { content, mediaType } = part;
  const type = mediaType.split(';')[0]?.trim().toLowerCase();
  const isFile = content?.$case === 'raw';
  if (type ? !type.startsWith('text/') && !INPUT_MODES.includes(type) : isFile)
    throw new ContentTypeNotSupportedError(`This agent takes only ${INPUT_MODES.join(' and ')}.`);
  if (!content) malformed('A part has no content.');
  return isFile ? new TextDecoder().decode(content.value) : wordsOf(part);
}

/** A lone data part is a JSON payload. Anything else is text. */
function bodyOf(parts: Part[]): Body {
  const text = parts.map(textIn).join('\n\n');
  const [only, second] = parts;
  // A caller's data must not pass for a file in this team's workspace.
  if (second || only?.content?.$case !== 'data' || FileRef.safeParse(only.content.value).success)
    return delegation(text);
  const content = { task_name: 'task', parameters: { task: only.content.value } };
  return { performative: 'DELEGATE_TASK', content, content_type: CONTENT_TYPE.json };
}

export function readArrival(message: Message | undefined, { origin }: Caller): Arrival {
  if (!message?.messageId) malformed('A message with a messageId is required.');
  if (message.role !== Role.ROLE_USER) malformed('The role of a message must be ROLE_USER.');
  if ([message.messageId, message.contextId, message.taskId].some((id) => id.length > OUTSIDE_MAX.idChars))
    malformed(`An id may have at most ${OUTSIDE_MAX.idChars} characters.`);
  const added = MusterMetadata.optional().safeParse(message.metadata?.muster);
  if (!added.success) malformed('metadata.muster is not valid.');
  const given = origin && added.data?.body;
  const body = given && isRequest(given) ? given : bodyOf(message.parts);
  const text = textOf(body);
  if (!text.trim()) malformed('The message is empty.');
  if (text.length > MAX.promptChars) malformed(`A message may have at most ${MAX.promptChars} characters.`);
  const context_id = message.contextId || randomUUID();
  return { body, message_id: message.messageId, context_id, trail: added.data?.trail };
}
