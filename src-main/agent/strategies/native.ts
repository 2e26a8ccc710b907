import { callsIn } from '../../domain/parts';
import type { Frame } from '../context/window';
import { systemPrompt } from '../prompts/system';
import { resultText } from '../tools/results';
import { callsInText, withoutTemplateTags } from '../tools/text-calls';
import { ANSWER_TAG, TAG_ORDER, isStreamed } from './streamed-answer';
import type { Strategy, TaskParts, Turn } from './strategy';

/** The server offers the tools, and one reply holds either calls or the answer. */
export class NativeStrategy implements Strategy {
  readonly resultText = resultText;
  /** What a client has read as the answer. It stays its beginning, also if the work goes on after all. */
  private readonly declared: string[] = [];

  constructor(private readonly task: TaskParts) {}

  /** Some services refuse earlier calls in a request that has no tools. */
  frame(aside?: string): Frame {
    return { view: 'plain', system: systemPrompt(this.task.connection.brief), aside };
  }

  async next(): Promise<Turn> {
    const { connection, conversation, toolbox, verifier } = this.task;
    const { brief } = connection;
    const hasTools = toolbox.specs(true).length > 0;
    const streams = isStreamed(this.task) && !verifier && !brief.agent.relay;
    const isSure = streams && this.declared.length === 0 && toolbox.progress.unasked().length === 0;
    const system = systemPrompt(brief) + (streams && hasTools ? `\n\n${TAG_ORDER}` : '');
    const { stepId, reply, text } = await conversation.ask({
      frame: () => ({ view: 'native', system, tools: toolbox.specs(true) }),
      answer: isSure ? { after: hasTools ? ANSWER_TAG : undefined } : undefined,
    });
    const answer = [...this.declared, withoutTemplateTags(text)].filter(Boolean).join('\n\n');
    if (isSure && hasTools && text.trimStart().startsWith(ANSWER_TAG)) this.declared.push(answer);
    // A call that was not offered still gets an answer: the model is told why it cannot be made.
    const calls = callsIn(reply.parts);
    if (calls.length > 0) {
      const cutShort = reply.cut_short && calls.some((call) => typeof call.arguments === 'string');
      return { stepId, calls, cutShort, said: reply.parts };
    }
    const written = callsInText(text, [
      ...toolbox.names(true),
      ...connection.brief.delegates.map(({ id }) => id),
    ]);
    if (written.length > 0) return { stepId, calls: written, cutShort: reply.cut_short };
    conversation.transcript.said(text);
    return { answer: async () => ({ text: answer, cutShort: reply.cut_short }) };
  }
}
