import { asText } from '../../../domain/messages';
import { CALLS, type FrameOf } from '../../../protocol/frames/agent';
import { CONTENT_TYPE, FileRef } from '../../../protocol/hiacp';

/**
 * A file on another machine must not pass for the one of that name in this team's workspace, which the chat would
 * show, and a caller be sent. A call that is malformed stays as it is, to be refused like any other.
 */
export function withoutRemoteFiles(call: FrameOf<'call'>): FrameOf<'call'> {
  if (call.name === 'finish_step') {
    const input = CALLS.finish_step.safeParse(call.input).data;
    if (input?.outcome.kind === 'result')
      return { ...call, input: { ...input, outcome: { ...input.outcome, files: undefined } } };
  } else if (call.name === 'reply') {
    const input = CALLS.reply.safeParse(call.input).data;
    if (input && FileRef.safeParse(input.message.content.result).success) {
      const content = { ...input.message.content, result: asText(input.message.content.result) };
      const message = { ...input.message, content, content_type: CONTENT_TYPE.text };
      return { ...call, input: { ...input, message } };
    }
  }
  return call;
}
