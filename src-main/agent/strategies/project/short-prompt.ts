// The prompts of a routine. They offer no tool, so they say nothing of tools either.
import { nameOf } from '../../../domain/team/agents';
import type { Frame } from '../../context/window';
import { choiceIn, choiceSchema } from '../../prompts/assignment';
import type { TaskParts } from '../strategy';

export function shortFrame({ connection, toolbox }: TaskParts, aside?: string): Frame {
  const { agent } = connection.brief;
  const tools = toolbox.names();
  const sentences = (agent.instructions ?? '')
    .split(/(?<=[.!?])\s+/)
    .filter((sentence) => !tools.some((name) => sentence.includes(name)));
  return {
    view: 'plain',
    system: `You are ${nameOf(agent)} (id: ${agent.id}).\n${sentences.join(' ')}`.trim(),
    aside,
  };
}

export async function chooseShortly(
  task: TaskParts,
  question: string,
  options: string[],
): Promise<string | undefined> {
  const frame = (): Frame => shortFrame(task, question);
  const { text } = await task.conversation.ask({ frame, format: choiceSchema(options), temperature: 0 });
  return choiceIn(text, options);
}
