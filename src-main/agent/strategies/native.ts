import { callsIn } from '../../domain/parts';
import type { Frame } from '../context/window';
import { systemPrompt } from '../prompts/system';
import { resultText } from '../tools/results';
import { callsInText, withoutTemplateTags } from '../tools/text-calls';
import type { Strategy, TaskParts, Turn } from './strategy';

/** The server offers the tools, and one reply holds either calls or the answer. */
export class NativeStrategy implements Strategy {
  readonly resultText = resultText;

  constructor(private readonly task: TaskParts) {}

  /** Some services refuse earlier calls in a request that has no tools. */
  frame(aside?: string): Frame {
    return { view: 'plain', system: systemPrompt(this.task.connection.brief), aside };
  }

  async next(): Promise<Turn> {
    const { connection, conversation, toolbox } = this.task;
    const system = systemPrompt(connection.brief);
    const { stepId, reply, text } = await conversation.ask({
      frame: () => ({ view: 'native', system, tools: toolbox.specs(true) }),
    });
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
    return { answer: async () => ({ text: withoutTemplateTags(text), cutShort: reply.cut_short }) };
  }
}
