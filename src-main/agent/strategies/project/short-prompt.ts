// The prompts of a routine. They offer no tool, so they say nothing of tools either.
import { nameOf } from '../../../domain/team/agents';
import type { Frame } from '../../context/window';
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
