// Prompts that offer no tool, and so say nothing of tools either.
import { nameOf } from '../../domain/team/agents';
import { sentencesOf } from '../../domain/words/sentences';
import type { Frame } from '../context/window';
import type { TaskParts } from './strategy';

const WHO_DOES_IT = /\b(team(mate)?s?|delegate|yourself)\b/i;

function instructionsWithoutTools({ connection, toolbox }: TaskParts): string[] {
  const tools = toolbox.names();
  return sentencesOf(connection.brief.agent.instructions ?? '').filter(
    (sentence) => !tools.some((name) => sentence.includes(name)),
  );
}

/** For a routine. */
export function shortFrame(task: TaskParts, aside?: string): Frame {
  const { agent } = task.connection.brief;
  const system = `You are ${nameOf(agent)} (id: ${agent.id}).\n${instructionsWithoutTools(task).join(' ')}`;
  return { view: 'plain', system: system.trim(), aside };
}

/** For a problem that an agent solves alone. Told that it leads a team, a small model acts one out, and reasons worse. */
export function frameWithoutTeam(task: TaskParts): Frame {
  const names = task.connection.brief.delegates.flatMap(({ id, name }) => [id, name]);
  const own = instructionsWithoutTools(task).filter(
    (sentence) =>
      !WHO_DOES_IT.test(sentence) && !sentence.split(/[^\w-]+/).some((word) => names.includes(word)),
  );
  return { view: 'plain', system: own.join(' ') };
}
